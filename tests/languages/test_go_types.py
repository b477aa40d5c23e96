"""Go's rules for what the type checker finds."""

from go_tables import go, table  # noqa: F401

MENDED = r"""
# conversion comes before division
func celsius(degrees int) float64 {
    return «(degrees - 32) * 5¦float64((degrees - 32) * 5)» / 9
}
func mean(sum, n int) float64 {
    average := «sum / n¦float64(sum) / float64(n)»
    return average
}
---
n, price := 3, 2.5
fmt.Println(price*«n¦float64(n)», math.Sqrt(«n¦float64(n)»), «n¦float64(n)»*1.5)
fmt.Println(price * «((n + 9) / 10)¦float64((n + 9) / 10)»)
# a total of fractions
«total := 0¦var total float64»
for _, price := range []float64{1.5} {
    total += price
}
fmt.Printf("%.2f", total)
# whole numbers
a, b, size := 1, 2, int64(3)
a = «math.Max(a, b)¦int(math.Max(float64(a), float64(b)))»
fmt.Println(size + «a¦int64(a)»)
time.Sleep(«b¦time.Duration(b)» * time.Second)
# characters
word, out := os.Args[0], ""
for _, c := range word {
    if c == «"a"¦'a'» || c == «word[0]¦rune(word[0])» || word == «'b'¦"b"» {
        out += «c¦string(c)»
    }
}
data := []byte(out)
fmt.Println(strings.Split(«data¦string(data)», «','¦","»))
# text and numbers
func age(text string) (int, error) {
    «years := int(text)¦years, err := strconv.Atoi(text)
    if err != nil {
        return 0, err
    }»
    return years«¦, nil»
}
---
total := 0.0
«¦value, err := strconv.ParseFloat(os.Args[1], 64)
if err != nil {
    log.Fatal(err)
}
»total += «os.Args[1]¦value»
fmt.Println("count: "+«len(os.Args)¦strconv.Itoa(len(os.Args))», total)
# append
type Cart struct{ items []string }
func (c «¦*»Cart) add(item string) {
    «¦c.items = »append(c.items, item)
}
---
var all []string
«¦all = »append(all, os.Args«¦...»)
«all = ¦»sort.Strings(all)
fmt.Println(all)
# two results
n«¦, err» := strconv.Atoi(os.Args[1])«¦
if err != nil {
    log.Fatal(err)
}»
x, err := strconv.ParseFloat(os.Args[2]«¦, 64»)
fmt.Println(n, x, err)
# returns
func sum(xs []int) int {
    total := 0
    for _, x := range xs {
        total += x
    }«¦
    return total»
}
func has(xs []int) bool {
    for range xs {
        return true
    }«¦
    return false»
}
func half(n int)«¦ int» {
    return n / 2
}
func check(n int) (int, error) {
    return «¦0, »errors.New("odd")
}
func refuse() error {
    return «"no"¦errors.New("no")»
}
---
fmt.Println(half(2))
# pointers
type Box struct{ size int }
func grow(b *Box) { b.size++ }
func first(xs *[]int) int { return «xs¦(*xs)»[0] }
---
box, boxes := Box{}, []Box{{}}
grow(«¦&»box)
for «_, each¦i» := range boxes {
    grow(«each¦&boxes[i]»)
}
fmt.Println(box, boxes)
# a struct in a map
type Sum struct{ n, total int }
---
sums := map[string]Sum{}
«¦entry := sums["a"]
»«sums["a"]¦entry».n++
«sums["a"]¦entry».total += 2«¦
sums["a"] = entry»
fmt.Println(sums)
# calls
type Box struct{ size int }
func (b Box) Area() int { return b.size }
func pad(text string, width int) string { return text }
---
box, width := Box{}, 3
var area int = box.Area«¦()»
fmt.Println(pad(«width, "a"¦"a", width»), pad("b"«¦, width»), box.size«()¦», area)
# a size with no base
fmt.Println(strconv.ParseInt("1", «¦10, »64))
# interfaces
type Shape interface{ Area() int }
type Dot struct{}
func (d *Dot) «area¦Area»() int { return 0 }
---
var shape Shape = «¦&»Dot{}
record := map[string]interface{}{}
fmt.Println(shape, strings.ToUpper(record["a"]«¦.(string)»), record["b"]«¦.(map[string]interface{})»["c"])
"""

LEFT = r"""
# too big for its type
big := 70000
var small int16 = big
fmt.Println(small)
# a code is no number
zip := "02134"
plus4 := 1234
full := zip + plus4
fmt.Println(full)
# nor is it octal
type Address struct{ Zip int }
---
a := Address{Zip: "02134"}
fmt.Println(a.Zip)
# a sum in a message
count := 4
fmt.Println("Next: " + count + 1)
# text that is counted on
age := "41"
fmt.Println("Next year: " + age + 1)
# a total is no average
func average(xs []float64) float64 {
    total := 0.0
    for _, x := range xs {
        total += x
    }
}
---
fmt.Println(average([]float64{2, 4}))
# the failure is what is missing
func check(n int) error {
    if n > 0 {
        return nil
    }
}
---
fmt.Println(check(-1))
# the address of a copy
type P struct{ n int }
func bump(p *P) { p.n++ }
---
ps := []P{{1}}
p := ps[0]
bump(p)
fmt.Println(ps)
# a fraction for a whole number
func price(n float64) int {
    return n * 1.2
}
---
fmt.Printf("%d", price(2))
# a total that is printed as a whole number
total, price := 0, 1.5
total += price
fmt.Printf("%d", total)
# a digit or its code
sum := 0
for _, c := range os.Args[0] {
    sum += c
}
fmt.Println(sum)
# whole hours or not
minutes, wage := 90, 1.5
hours := minutes / 60
fmt.Println(hours * wage)
# an index or an element
total := 0.0
for n := range []int{4} {
    total += n
}
fmt.Println(total)
# a slice that the caller never sees
func add(xs []int) {
    append(xs, 1)
}
---
fmt.Println(add)
# a delay with no unit
n := 2
time.Sleep(n)
"""


@table(MENDED)
def test_mended(go, code, data):  # noqa: F811
    go.mends(code + "\n", data)


@table(LEFT)
def test_left(go, code, data):  # noqa: F811
    go.leaves(code, data)
