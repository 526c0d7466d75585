package testrun

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func quotedAsJSON(text string) string { return string(must(json.Marshal(text))) }

func TestATraceGivesTheSameFramesHoweverALogHoldsIt(t *testing.T) {
	p := Project{}
	p.Files = []string{"a.go", "a.js", "a.py", "a.rs", "new/test.py", "shop/A.java"}
	for trace, want := range map[string]string{
		"panic: x\n\ngoroutine 1 [running]:\nmain.f(...)\n\t/build/a.go:11\nmain.main()\n\t/build/a.go:2 +0xe5\n":                 "a.go:11 a.go:2",
		"Traceback (most recent call last):\n  File \"C:\\new\\test.py\", line 1, in f\n  File \"/x/a.py\", line 2, in g\nE: x\n": "a.py:2 new/test.py:1",
		"Error: x\n    at f (/x/a.js:1:2) {\n  [cause]: Error: y\n      at g (/x/a.js:7:2)\n}\n":                                  "a.js:7 a.js:1",
		"Error: x\n    at file:///x/a.js:3:9\n":                                     "a.js:3",
		"___ test_f ___\n\nnew/test.py:3: \n_ _ _\na.py:13: in f\n    g()\nE   X\n": "a.py:13 new/test.py:3",
		"Traceback (most recent call last):\n  File \"/x/a.py\", line 1, in logged\nE: x\nTraceback (most recent call last):\n  File \"/x/a.py\", line 2, in fatal\nE: y\n": "a.py:2 a.py:1",
		"panic: x\n\ngoroutine 1 [running]:\nmain.f.func1()\n\t/build/a.go:8\npanic({0x1, 0x2})\n\t/usr/local/go/src/runtime/panic.go:860\nmain.g()\n\t/build/a.go:5\n":     "a.go:5 a.go:8",
		"X: x\n\tat shop.A.f(A.java:3)\nCaused by: Y\n\tat shop.A.g(A.java:9)\n":                                                                                            "shop/A.java:9 shop/A.java:3",
		"thread 'main' panicked at a.rs:6:5:\nx\nstack backtrace:\n   1: f\n             at ./a.rs:8:5\n":                                                                   "a.rs:6 a.rs:8",
		`  + Exception Group Traceback (most recent call last):
  |   File "/x/a.py", line 1, in main
  | ExceptionGroup: g
  +-+---------------- 1 ----------------
    | Traceback (most recent call last):
    |   File "/x/a.py", line 2, in cause
    | The above exception was the direct cause of the following exception:
    | Traceback (most recent call last):
    |   File "/x/a.py", line 3, in effect
    +------------------------------------
During handling of the above exception, another exception occurred:
Traceback (most recent call last):
  File "/x/a.py", line 4, in handler
`: "a.py:2 a.py:3 a.py:1 a.py:4",
	} {
		once := `{"time": "10:00", "stack": ` + quotedAsJSON(trace) + "}\n"
		lineByLine := ""
		for line := range strings.Lines(trace) {
			lineByLine += `{"log":` + quotedAsJSON(line) + `,"stream":"stderr"}` + "\n"
		}
		prefixed := func(prefix string) string { return prefix + strings.ReplaceAll(trace, "\n", "\n"+prefix) }
		for _, log := range []string{
			prefixed("2020-01-01T07:50:13.1234567Z "), prefixed("web-1  | "), prefixed("[2020-01-01T07:50:13Z] web-1 | "),
			strings.ReplaceAll(trace, "\n", "#012"), strings.ReplaceAll(trace, " ", "\u00a0"),
			trace, once, `{"log": ` + quotedAsJSON(once) + "}", "level=error trace=" + quotedAsJSON(trace), lineByLine,
		} {
			var places []string
			for _, frame := range must(p.Frames(t.Context(), host, log, func(message string) { t.Error(message) })) {
				places = append(places, fmt.Sprint(frame.File, ":", frame.Line))
			}
			if strings.Join(places, " ") != want {
				t.Errorf("got %q, want %s, from %s", places, want, log)
			}
		}
	}
}
