package command

import (
	"slices"
	"strings"
	"testing"

	"bugmap/plugins/runners/internal/places"
	"bugmap/plugins/sdk"
)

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
	if got := places.Find(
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
