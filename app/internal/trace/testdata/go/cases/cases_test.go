package cases

import (
	"io"
	"maps"
	"slices"
	"testing"
)

func TestSum(t *testing.T)       { Sum([]int{2, -1}) }
func TestLong(t *testing.T)      { Sum(make([]int, 1_000_000)); Sum(nil) }
func TestName(t *testing.T)      { Name(1) }
func TestFib(t *testing.T)       { Fib(2) }
func TestDeep(t *testing.T)      { Fib(30); Fib(1) }
func TestPick(t *testing.T)      { Pick([]int{4}, 1) }
func TestDivide(t *testing.T)    { Divide(1, 0) }
func TestSquares(t *testing.T)   { _ = slices.Collect(Squares(2)); _ = maps.Collect(Names) }
func TestFirstOver(t *testing.T) { FirstOver(1) }
func TestAll(t *testing.T)       { _ = slices.Collect((&Node{1, &Node{Value: 2}}).All) }
func TestScale(t *testing.T)     { Scale([]int{1, 2}, 3) }
func TestHuge(t *testing.T)      { Huge() }
func TestOdd(t *testing.T)       { Odd() }
func TestLater(t *testing.T)     { Later(); Done(io.EOF, Tick) }
func TestWait(t *testing.T)      { Wait(1) }

func TestFind(t *testing.T) {
	Find(nil, "a")
	t.Run("again", func(*testing.T) { Find([]string{"a", "b", "c"}, "b") })
}

func TestRecovers(t *testing.T) {
	func() {
		defer func() { recover() }()
		Pick(nil, 2)
	}()
	func() { func() { func() { Pick([]int{1, 2, 3}, 2) }() }() }()
}

func TestForever(t *testing.T) {
	for {
		Name(0)
	}
}

func TestAtOnce(t *testing.T)        { AtOnce(0) }
func TestAfterRecovery(t *testing.T) { AfterRecovery(0) }
func TestItself(t *testing.T)        { Itself() }
func TestHide(t *testing.T)          { Hide(1) }
func TestSpend(t *testing.T)         { Spend(2) }
func TestDiscount(t *testing.T)      { Discount([]Item{{"a", 100}}, 10) }
