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
		"X: x\n\tat shop.A.f(A.java:3)\nCaused by: Y\n\tat shop.A.g(A.java:9)\n":                                                  "shop/A.java:9 shop/A.java:3",
		"thread 'main' panicked at a.rs:6:5:\nx\nstack backtrace:\n   1: f\n             at ./a.rs:8:5\n":                         "a.rs:6 a.rs:8",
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
		for _, log := range []string{trace, once, `{"log": ` + quotedAsJSON(once) + "}", "level=error trace=" + quotedAsJSON(trace), lineByLine} {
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
