// Package cases has a function for each thing that a tracer must follow.
package cases

import (
	"errors"
	"iter"
	"strings"
	"time"
)

func Sum(list []int) int {
	total := 0
	for i := 0; i < len(list); i++ {
		if list[i] < 0 {
			continue
		}
		total += list[i]
	}
	return total
}

func Find(words []string, wanted string) (int, error) {
	for i, word := range words {
		if word == wanted {
			return i, nil
		}
	}
	return -1, errors.New("none")
}

func Name(n int) string {
	name := "many"
	switch {
	case n == 0:
		name = "none"
	case n == 1:
		name = "one"
	}
	if n > 0 {
		n--
	} else {
		n++
	}
	return name
}

func Fib(n int) int {
	if n < 2 {
		return n
	}
	return Fib(n-1) + Fib(n-2)
}

func Pick(list []int, i int) int {
	if i < 2 {
		return Pick(list, i+1)
	}
	return list[i]
}

func Divide(a, b int) (quotient int, err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("by zero")
		}
	}()
	whole := a / b
	unreached := whole + 1
	return unreached - 1, nil
}

func Squares(n int) iter.Seq[int] {
	squares := func(yield func(int) bool) {
		for i := 1; i <= n; i++ {
			if !yield(i * i) {
				return
			}
		}
	}
	return squares
}

func FirstOver(limit int) int {
	skipped := 0
	for square := range Squares(9) {
		if square > limit {
			return square
		}
		skipped++
	}
	return -skipped
}

type Node struct {
	Value int
	Next  *Node
}

func (n *Node) All(yield func(int) bool) {
	if n.Next != nil {
		for value := range n.Next.All {
			yield(value)
		}
	}
	yield(n.Value)
}

type Stack[T any] struct{ items []T }

func (s *Stack[T]) Push(item T) {
	s.items = append(s.items, item)
}

func Scale(list []int, factor int) {
	times := func(n int) int { return n * factor }
	for i, n := range list {
		list[i] = times(n)
	}
}

func Huge() int {
	list := make([]int, 1_000_000)
	list[0], list[len(list)-1] = 7, 9
	text := "<" + strings.Repeat("é", 1_000_000) + ">"
	return len(list) + len(text)
}

type loud struct{ volume float64 }

func (loud) String() string { panic("it was called") }

// Unrelated has the value of pause, by chance.
const Unrelated = 7 * time.Hour

func Odd() []any {
	ring := &Node{Value: 1}
	ring.Next = ring
	table := map[string][]int{"b": {2}, "a\t": nil}
	queue := make(chan int, 2)
	queue <- 1
	noisy, action, day := any(loud{0.5}), Sum, time.Date(2020, 1, 2, 0, 0, 0, 0, time.UTC)
	pause := 7 * time.Hour
	return []any{ring, table, queue, noisy, action, day, pause, (*Node)(nil), time.Duration(5)}
}

func Wait(n int) {
	n++
	time.Sleep(time.Hour)
}

var kept func()

func Later() (count int) {
	kept = func() { count++ }
	kept()
	return count
}

var ticks int

func Tick() {
	ticks++
}

func Done(reason error, done func()) error { done(); return reason }

func Names(yield func(int, string) bool) {
	yield(1, Name(1))
}

func AtOnce(a int) int {
	func() {
		defer func() { _ = recover() }()
		a = 1 / a
	}()
	return a + 1
}

func AfterRecovery(a int) int {
	quotient, _ := Divide(1, a)
	quotient += 2
	return quotient
}

func Itself() int {
	list := make([]any, 1)
	list[0] = list
	return len(list)
}

func Hide(n int) int {
	at := time.Unix(0, 5e8).UTC()
	if n > 0 {
		n := 5
		n += at.Second() + 1
		if n > 5 {
			return n
		}
	}
	return n
}

var (
	fee, spent = 1, 0
	log        []int
)

func Spend(amount int) int {
	spent += amount + fee
	log = append(log, amount)
	return spent
}

type Item struct {
	Name  string
	Price int
}

func Discount(items []Item, percent int) {
	for _, item := range items {
		item.Price -= item.Price * percent / 100
	}
}
