"""Go's rules for names, declarations and syntax."""

from go_tables import go, table  # noqa: F401

MENDED = r"""
# imports
package main

import «"os"¦(
	"encoding/json"
	"fmt"
	"math/rand"
)»

func main() {
	fmt.Println(rand.Intn(3), json.Valid(nil))
}
# import paths
package main

import (
	"«fnt¦fmt»"
	"«json¦encoding/json»"
)

func main() {
	fmt.Println(json.Valid(nil))
}
<<<
# near misses
func Total() int {
    total «=¦:=» 1
    return total
}
---
userName, sum := "a", Total()
fmt.Println(«username¦userName», «string¦strings».ToUpper("a"))
fmt.Println(«apend¦append»(os.Args, "a"))
for range os.Args {
    fmt.Println(«result¦sum»)
}
# members
type Item struct {
    Name     string
    quantity int
}
---
it := Item{«name¦Name»: "a"}
fmt.«println¦Println»(it.«Quantity¦quantity», it.«Nmae¦Name», strings.«Splt¦Split»("a", ","))
«¦fmt.»Printf("%v", bufio.NewScanner(os.Stdin).«text¦Text»())
# other languages
var xs []«float¦float64»
«xs.push(1)¦xs = append(xs, 1)»
name := "a"
if len(xs) % 2«¦ != 0» {
    fmt.Println(«xs.length¦len(xs)», «name.toUpperCase()¦strings.ToUpper(name)», xs == «null¦nil»)
}
# declaring
total «=¦:=» 0
total «:=¦=» total + 1
«const¦var» limit = 3
limit = 4
«¦var count int
»for range os.Args {
    count++
}
fmt.Println(total, limit, count)
# used after its block
«¦var label string
»if len(os.Args) > 1 {
    label «:=¦=» "some"
} else {
    label «:=¦=» "none"
}
fmt.Println(label)
# shadowing
limit := 10
if len(os.Args) > 1 {
    «¦var err error
    »limit, err «:=¦=» strconv.Atoi(os.Args[1])
    fmt.Println(err)
}
fmt.Println(limit)
# a hidden builtin
«len¦lenValue» := 3
fmt.Println(«len¦lenValue», len(os.Args))
# unused
«var spare int
¦»for «i¦_», word := range os.Args {
    n, err := strconv.Atoi(word)«¦
    if err != nil {
        log.Fatal(err)
    }»
    fmt.Println(n)
}
# range
prices, total := []float64{1.5}, 0.0
for «¦_, »price := range prices {
    total += price
}
for «word, i¦i, word» := range os.Args {
    fmt.Println(strings.ToUpper(word), i, total)
}
# line ends
xs := []int{
    1,
    2«¦,»
}
if len(xs) > 1«
¦ »{
    fmt.Println("a")
}«
¦ »else {
    fmt.Println(len(xs)«¦)»
}
# habits
«¦var »limit «:=¦=» 3
---
«while¦for» limit > 1 «and¦&&» limit < 9 {
    if limit «=¦==» 2 {
        fmt.Println(«'two'¦"two"»)
    } «elif¦else if» limit > 2«¦ {»
        limit--
    }
}
# an open block
func show(xs []int) {
    for _, x := range xs {
        if x > 1 {
            fmt.Println(x)
«¦        }
»    }
}
---
show(nil)
"""

LEFT = r"""
# a figure that is never read
total := 100
total := 20
fmt.Println(total)
# an opposite
minPrice := 2
fmt.Println(5 < maxPrice)
# a price is no total
type Order struct{ Price, Count int }
---
o := Order{10, 3}
fmt.Println(o.TotalPrice)
# a factor of zero
n := 3
if n > 5 {
    rate := 2
    fmt.Println(rate)
}
fmt.Println(n * rate)
# where a sum ends
a, b := 2, 3
fmt.Println((a + b * 4)
# one of a slice
orders := []int{1, 2}
for _, o := range orders {
    fmt.Println("order", order)
}
# a cleaned value is never used
line := os.Args[0]
clean := strings.TrimSpace(line)
fmt.Println(line)
# one of two is used twice
width := len(os.Args)
height := len(os.Args[0])
fmt.Println(width * width)
# a forgotten rate
rate := 0.2
fmt.Println(100)
# the index is summed
total := 0
for i, size := range []int{4, 5} {
    total += i
}
fmt.Println(total)
# the outer index is used twice
grid := [][]int{{1}}
for i := range grid {
    for j, cell := range grid[i] {
        fmt.Println(i, i, cell)
    }
}
# two values under one name
first := os.Args[0]
first := os.Args[1]
fmt.Println(first)
"""


@table(MENDED)
def test_mended(go, code, data):  # noqa: F811
    go.mends(code + "\n", data)


@table(LEFT)
def test_left(go, code, data):  # noqa: F811
    go.leaves(code, data)
