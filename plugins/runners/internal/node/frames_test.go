package node

import (
	"slices"
	"testing"

	"bugmap/plugins/sdk"
)

func TestFrames(t *testing.T) {
	for line, want := range map[string]sdk.Frame{
		"    at Router.add (/app/router.js:28:7)\r\n":                {File: "/app/router.js", Line: 28, Function: "Router.add"},
		"    at async file:///my%20app/a.mjs?v=2:3:1 {":              {File: "/my app/a.mjs", Line: 3},
		"    at new Cart (file:///C:/app/cart.ts:4:2)":               {File: "C:/app/cart.ts", Line: 4, Function: "new Cart"},
		`    at f (C:\Program Files (x86)\a.js:5:6)`:                 {File: "C:/Program Files (x86)/a.js", Line: 5, Function: "f"},
		"\x1b[2m at total (\x1b[22msrc/cart.ts\x1b[2m:12:5)\x1b[22m": {File: "src/cart.ts", Line: 12, Function: "total"},
		" ❯ parse src/cart.ts:18:21":                                 {File: "src/cart.ts", Line: 18, Function: "parse"},
		" ❯ new Cart src/cart.ts:2:1":                                {File: "src/cart.ts", Line: 2, Function: "new Cart"},
		" ❯ test/cart.test.ts:4:1":                                   {File: "test/cart.test.ts", Line: 4},
		"    TestContext.<anonymous> (file:///app/a.test.js:9:10)":   {File: "/app/a.test.js", Line: 9, Function: "TestContext.<anonymous>"},
		"/app/a.js:7\n  x.y\n    at f (/app/a.js:7:3)":               {File: "/app/a.js", Line: 7, Function: "f"},
	} {
		if got := new(Runner).Frames(line); !slices.Equal(got, []sdk.Frame{want}) {
			t.Errorf("%q: got %+v", line, got)
		}
	}
	const foreign = `at JSON.parse (<anonymous>)
		at Test.run (node:internal/test_runner/test:1047:25)
		at run (/app/node_modules/jest/index.js:1:2)
		at lending.LoanDesk.renew(LoanDesk.java:41)
		/app/main.go:12
		❯ test/cart.test.ts (3 tests | 1 failed) 5ms
		at `
	if got := ownFrames(foreign); len(got) > 0 {
		t.Errorf("got %+v", got)
	}
}
