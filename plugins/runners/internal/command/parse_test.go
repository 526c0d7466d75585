package command

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"bugmap/plugins/sdk"
)

const cargoOutput = `
running 4 tests
test tests::adds ... ok
test tests::slow ... ignored, takes a day
test tests::rejects - should panic ... ok
test tests::halves ... FAILED

failures:

---- tests::halves stdout ----
test printed ... ok

thread 'tests::halves' (4711) panicked at src/lib.rs:6:5:
attempt to divide by zero
stack backtrace:
   0: core::panicking::panic_fmt
             at /rustc/5980/library/core/src/panicking.rs:80:14
   1: sums::half
             at ./src/lib.rs:6:5
   2: sums::tests::halves
             at ./src/lib.rs:20:20

failures:
    tests::halves

test result: FAILED. 2 passed; 1 failed; 1 ignored; 0 measured; 0 filtered out; finished in 0.02s

running 2 tests
test cut_short ... FAILED
test hangs ... `

func TestRustResults(t *testing.T) {
	cases := parseRustResults(strings.ReplaceAll(cargoOutput, "\n", "\r\n"))
	got := map[string]sdk.Outcome{}
	for _, c := range cases {
		got[c.ID] = c.Outcome
	}
	want := map[string]sdk.Outcome{
		"tests::adds":    sdk.Passed,
		"tests::slow":    sdk.Skipped,
		"tests::rejects": sdk.Passed,
		"tests::halves":  sdk.Failed,
	}
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %v", got)
	}
	frames := []sdk.Frame{
		{File: "src/lib.rs", Line: 6, Function: "sums::half"},
		{File: "src/lib.rs", Line: 20, Function: "sums::tests::halves"},
	}
	if c := cases[3]; c.Message != "panicked at src/lib.rs:6:5:\nattempt to divide by zero" ||
		!slices.Equal(c.Frames, frames) {
		t.Errorf("got %+v", c)
	}
}

func TestFrames(t *testing.T) {
	for trace, want := range map[string][]sdk.Frame{
		"lib/cart.rb:12:in `total'\r\n":                           {{File: "lib/cart.rb", Line: 12}},
		`   at Shop.Cart.Total() in C:\shop\Cart.cs:line 7`:       {{File: "C:/shop/Cart.cs", Line: 7}},
		"\tat app//com.shop.Cart.total(Cart.kt:3)":                {{File: "com/shop/Cart.kt", Line: 3, Function: "Cart.total"}},
		"warning: unused\n --> src/a.rs:1:5\ndied at a.pl line 2": {{File: "a.pl", Line: 2}},
		"main.go:3: left to its own runner":                       nil,
	} {
		if got := new(Runner).Frames(trace); !slices.Equal(got, want) {
			t.Errorf("%q gave %v", trace, got)
		}
	}
	if got := anyFrames(
		"File \"outer.py\", line 1, in f\nFile \"inner.py\", line 2, in g",
	); len(got) != 2 ||
		got[0].File != "inner.py" {
		t.Errorf("a Python trace gave %v", got)
	}
}

func TestComplaintHasNoTimings(t *testing.T) {
	if a, b := failureMessage(
		"starting\n1 failed in 0.52s\n",
	), failureMessage(
		"begin\n1 failed in 11.1s\n",
	); a != b ||
		!strings.Contains(a, "1 failed") {
		t.Errorf("got %q and %q", a, b)
	}
}

func TestAMessageStartsWithTheAssertion(t *testing.T) {
	const output = `Creating test database for alias 'default'...
FAIL: test_total (shop.tests.CartTest.test_total)
    self.assertEqual(cart.total(), 90)
AssertionError: 100 != 90
FAILED (failures=1)
Destroying test database for alias 'default'...`
	message := failureMessage(output)
	if !strings.HasPrefix(message, "AssertionError: 100 != 90\n") || strings.Contains(message, "database") {
		t.Error(message)
	}
}
