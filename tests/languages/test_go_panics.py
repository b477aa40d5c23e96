"""Go's rules for what fails as a program runs."""

from go_tables import go, table  # noqa: F401

MENDED = r"""
# maps
type Shop struct{ stock map[string]int }
---
«var seen map[string]bool¦seen := make(map[string]bool)»
seen["a"] = true
shop := &Shop{«¦stock: make(map[string]int)»}
shop.stock["a"]++
nested := map[int]map[int]int{}
«¦if nested[1] == nil {
    nested[1] = make(map[int]int)
}
»nested[1][2]++
fmt.Println()
<<<
# keys that are fields
type Place struct{ row, seat int }
---
taken, at := map[int]map[int]bool{}, Place{}
«¦if taken[at.row] == nil {
    taken[at.row] = make(map[int]bool)
}
»taken[at.row][at.seat] = true
<<<
# a record in a map
type Team struct {
    name string
    wins int
}
---
teams, key := map[string]*Team{}, "a"
«¦if teams[key] == nil {
    teams[key] = &Team{name: key}
}
»team := teams[key]
team.wins++
fmt.Println(team.name)
<<<
# a hidden map
var stock map[string]int
func load() {
    stock «:=¦=» map[string]int{}
    stock["a"] = 1
}
---
load()
stock["b"]++
fmt.Println()
<<<
# a copied receiver
type Stack struct{ items []int }
func (s «¦*»Stack) push(n int) { s.items = append(s.items, n) }
---
var stack Stack
stack.push(1)
fmt.Println(stack.items[0])
<<<
# off by one
xs := []int{1, 2}
for i := 0; i «<=¦<» len(xs); i++ {
    fmt.Println(xs[i])
}
for i := len(xs)«¦-1»; i >= 0; i-- {
    fmt.Println(xs[i])
}
fmt.Println(xs[len(xs)«¦-1»])
<<<
# neighbours
xs := []int{1, 2}
for i := 0; i < len(xs)«¦-1»; i++ {
    step := xs[i+1] - xs[i]
    fmt.Println(step)
}
for i := «range xs¦1; i < len(xs); i++» {
    fmt.Println(xs[i] - xs[i-1])
}
<<<
# make
n := len(os.Args) + 3
ways, squares := make([]int, n«¦+1»), make([]int, «0, ¦»n)
for i := 1; i <= n; i++ {
    ways[i] = ways[i-1] + 1
}
for i := 0; i < n; i++ {
    squares[i] = i * i
}
fmt.Println(ways[n], squares)
<<<
# rows for columns
m := [][]int{{1, 2}, {3, 4}, {5, 6}}
for r := 0; r < len(m[0]); r++ {
    for c := 0; c < len(m); c++ {
        fmt.Print(m«[r][c]¦[c][r]», " ")
    }
    fmt.Println()
}
<<<
# room to grow in
xs := make([]string, 0, 10)
for «i¦_», word := range os.Args {
    «xs[i] = word¦xs = append(xs, word)»
}
fmt.Println(len(xs))
<<<
# other lengths
word := "né"
runes := []rune(word)
fmt.Println(runes[len(«word¦runes»)-1])
at := «(len(os.Args) - 2) % 2¦((len(os.Args) - 2) % 2 + 2) % 2»
fmt.Println(runes[at])
rows, columns := 1, 2
grid := make([][]int, «columns¦rows»)
for i := range grid {
    grid[i] = make([]int, «rows¦columns»)
}
for i := 0; i < rows; i++ {
    for j := 0; j < columns; j++ {
        grid[i][j] = 1
    }
}
<<<
# nodes
type Node struct{ next *Node }
---
nodes := make([]*Node, «¦0, »len(os.Args))
nodes = append(nodes, &Node{})
fmt.Println(nodes[0].next)
for i := 0; «nodes[i].next == nil && i < len(nodes)¦i < len(nodes) && nodes[i].next == nil»; i++ {
}
last := nodes[0]
for «last¦last.next» != nil {
    last = last.next
}
last.next = &Node{}
<<<
# slices
xs := []int{1, 2, 3}
for at := 0; at < len(xs); at += 2 {
    «¦end := at+2
    if end > len(xs) {
        end = len(xs)
    }
    »fmt.Println(xs[at:«at+2¦end»])
}
for i := 0; «i < len(xs)¦i+2 <= len(xs)»; i++ {
    fmt.Println(xs[i : i+2])
}
<<<
# json
var order map[string]interface{}
if err := json.NewDecoder(os.Stdin).Decode(«¦&»order); err != nil {
    log.Fatal(err)
}
fmt.Println(«order["count"].(int)¦int(order["count"].(float64))»)
«¦var values []string
for _, item := range order["tags"].([]interface{}) {
    values = append(values, item.(string))
}
»fmt.Println(«order["tags"].([]string)¦values»)
<<< {"count": 2, "tags": ["a"]}
# lines
lines := bufio.NewScanner(os.Stdin)
«¦lines.Scan() // the heading
»for lines.Scan() {
    «¦if strings.TrimSpace(lines.Text()) == "" {
        continue
    }
    »fields := strings.Split(lines.Text(), ",")
    n, err := strconv.Atoi(«fields[1]¦strings.TrimSpace(fields[1])»)
    if err != nil {
        log.Fatal(err)
    }
    fmt.Println(n)
}
<<< name,size\na, 1\n\nb, 2\n
# a layout
day, err := time.Parse("«DD/MM/YYYY¦02/01/2006»", "31/12/2020")
if err != nil {
    panic(err)
}
fmt.Println(day)
<<<
# close
func produce(out chan<- int) {
    «¦defer close(out)
    »out <- 1
}
---
numbers := make(chan int)
go produce(numbers)
for n := range numbers {
    fmt.Println(n)
}
<<<
# workers
func work(wg «¦*»sync.WaitGroup, out chan int) {
    defer wg.Done()
    out <- 1
}
---
var wg sync.WaitGroup
results := make(chan int, 2)
for i := 0; i < 2; i++ {
    wg.Add(1)
    go work(«¦&»wg, results)
}
wg.Wait()«¦
close(results)»
for n := range results {
    fmt.Println(n)
}
<<<
# done
var wg sync.WaitGroup
wg.Add(1)
go func() {
    «¦defer wg.Done()
    »fmt.Println()
}()
wg.Wait()
<<<
# waiting before reading
var wg sync.WaitGroup
results := make(chan int)
wg.Add(1)
go func() {
    defer wg.Done()
    results <- 1
}()
«wg.Wait()
close(results)¦go func() {
    wg.Wait()
    close(results)
}()»
for n := range results {
    fmt.Println(n)
}
<<<
"""

LEFT = r"""
# the last corner joins the first
xs := []int{0, 4, 9}
perimeter := 0
for i := 0; i < len(xs); i++ {
    perimeter += xs[i+1] * xs[i] + 1
}
fmt.Println(perimeter)
<<<
# the first element starts a group
xs := []int{1, 1, 2}
for i := 0; i < len(xs); i++ {
    if xs[i] != xs[i-1] {
        fmt.Println("group", xs[i])
    }
}
<<<
# running totals
xs := []int{5, 1, 2}
sums := make([]int, len(xs))
for i := 0; i < len(xs); i++ {
    sums[i] = sums[i-1] + xs[i]
}
fmt.Println(sums)
<<<
# room for more
xs := make([]int, 0, 10)
xs[0] = 5
fmt.Println(len(xs), xs)
<<<
# the loop does more than compare neighbours
xs, sum := []int{1, 2}, 0
for i := 0; i < len(xs); i++ {
    sum += xs[i]
    fmt.Println(xs[i+1])
}
<<<
# it adds up the long way
xs, sum := []int{1, 2}, 0
for i := 0; i < len(xs); i++ {
    sum = sum + xs[i]
    fmt.Println(xs[i+1])
}
<<<
# an unknown account
type Account struct{ balance int }
---
accounts := map[string]*Account{"a": &Account{balance: 1}}
accounts["b"].balance++
<<<
# a price with a fraction
var order map[string]interface{}
json.NewDecoder(os.Stdin).Decode(&order)
fmt.Println(order["price"].(int))
<<< {"price": 2.5}
# a mark of what was cut
name := os.Args[0][:1]
fmt.Println(name[:20] + "...")
<<<
"""


@table(MENDED)
def test_mended(go, code, data):  # noqa: F811
    go.mends(code + "\n", data)


@table(LEFT)
def test_left(go, code, data):  # noqa: F811
    go.leaves(code, data)
