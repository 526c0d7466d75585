package ctest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"bugmap/plugins/sdk"
)

func TestFrames(t *testing.T) {
	for trace, want := range map[string]string{
		"t: /p/a.c:6: int step(char): Assertion `kind' failed.":                        "[{/p/a.c 6 int step(char)}]",
		"Assertion failed: (x), function step, file a.c, line 6.":                      "[{a.c 6 step}]",
		"[ RUN      ] A.b\r\n/my p/a_test.cc:12: Failure\r\nExpected equality":         "[{/my p/a_test.cc 12 }]",
		"3: ../tests/a.cpp:9: FAILED:":                                                 "[{tests/a.cpp 9 }]",
		`C:\p\a.cpp(9): error: in "adds": check failed`:                                "[{C:/p/a.cpp 9 }]",
		"a.c:3:12: runtime error: signed integer overflow":                             "[{a.c 3 }]",
		"#0  step (k=1 'a') at a.c:6\n#1  0x0055 in Cart::add (this=0x1) at b.cpp:20":  "[{a.c 6 step} {b.cpp 20 Cart::add}]",
		"  #0 0x55 in Cart::add(int, char const*) /p/b.cpp:20:3\n  #1 0x7f (libc+0x2)": "[{/p/b.cpp 20 Cart::add(int, char const*)}]",
		"  * frame #0: 0x01 t`step(k=1) at a.c:6:5":                                    "[{a.c 6 step(k=1)}]",
		"==7==    at 0x10A: step (a.c:6)":                                              "[{a.c 6 step}]",
		"\tat shop.Cart.add(Cart.java:3)\na_test.go:3: failed":                         "[]",
	} {
		if got := fmt.Sprint(new(Runner).Frames(trace)); got != want {
			t.Errorf("%q gave %s", trace, got)
		}
	}
}

func TestInvocation(t *testing.T) {
	in := parseInvocation(
		strings.Fields("--test-dir=out -j 4 -R -x -LE slow -CDebug --output-on-failure --repeat until-pass:2"),
	)
	if got := fmt.Sprint(
		in.testFolder,
		in.selection,
		in.config,
		in.ignored,
	); got != "out[-R -x -LE slow]Debug[--repeat]" {
		t.Error(got)
	}
}

func TestResultIsNotThatOfAFixture(t *testing.T) {
	result, _, found := readResult("A.b", sdk.Ending{Stdout: []byte(`1: Test timeout computed to be: 2
1: starting
1/2 Test #1: A.b.setup ........   Passed    0.01 sec
2: Test command: /b/t
2: Test timeout computed to be: 2
2: [ RUN      ] A.b
2: a.cc:3: Failure
2:   Which is: 0x55d0c0ffee
2: [  FAILED  ] A.b (3 ms)
2/2 Test #2: A.b ..............***Failed    0.25 sec
`)})
	if !found || result.Outcome != sdk.Failed || result.Seconds != 0.25 ||
		result.Message != "a.cc:3: Failure\n  Which is: …" {
		t.Errorf("%+v", result)
	}
}

func TestCacheGivesChoicesAndNeverTheHomeFolder(t *testing.T) {
	c := parseCache(`//A comment: with=signs
CMAKE_CACHEFILE_DIR:INTERNAL=/p/build
CMAKE_MAKE_PROGRAM:FILEPATH=/home/u/.local/bin/ninja
CMAKE_RUNTIME_OUTPUT_DIRECTORY:PATH=/p/build/bin
DATA:PATH=/p/data
Foo_DIR:PATH=/home/u/foo/lib/cmake/Foo
Bar_DIR:PATH=Bar_DIR-NOTFOUND
`)
	if got := fmt.Sprint(
		c.options(strings.NewReplacer("/p/", "/copy/").Replace),
	); got != "[-DDATA:PATH=/copy/data -DFoo_DIR:PATH=/home/u/foo/lib/cmake/Foo]" {
		t.Error(got)
	}
	if shown := c.folders(
		"/home/u",
	); !slices.Contains(shown, "/home/u/foo") || !slices.Contains(shown, "/home/u/.local/bin") ||
		slices.Contains(shown, "/home/u/.local") {
		t.Error(shown)
	}
}

func TestDefaultGoals(t *testing.T) {
	if got := fmt.Sprint(
		defaultGoals(
			"build all: phony liba.a tests/all\nbuild tests/all: phony tests/a_test\nbuild install: phony all\n",
		),
	); got != "[liba.a tests/a_test]" {
		t.Error(got)
	}
}
