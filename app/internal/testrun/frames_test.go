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
			strings.ReplaceAll(trace, "\n", "\n\n"),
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

func placesOf(t *testing.T, p Project, trace string) string {
	t.Helper()
	var places []string
	for _, frame := range must(p.Frames(t.Context(), host, trace, func(message string) { t.Error(message) })) {
		places = append(places, fmt.Sprint(frame.File, ":", frame.Line, " ", frame.Function))
	}
	return strings.Join(places, ", ")
}

func TestTheTracesOfManyToolsAreRead(t *testing.T) {
	p := Project{}
	p.Files = []string{
		"shop/cart.py",
		"src/org/acme/shop/Cart.java",
		"web/src/cart.js",
		"strings/strings.go",
		"a.go",
		"a.c",
	}
	const script = "web/src/cart.js:7 share, web/src/cart.js:3 total"
	const python = "shop/cart.py:7 share, shop/cart.py:3 total"
	const java = "src/org/acme/shop/Cart.java:7 Cart.share, src/org/acme/shop/Cart.java:3 Cart.total"
	for name, c := range map[string]struct{ trace, want string }{
		"IPython 8": {`ZeroDivisionError                         Traceback (most recent call last)
Cell In[1], line 2
----> 2 Cart().total(0)

File ~/my demo/shop/cart.py:1
----> 1 Cart().total(0)

File ~/my demo/shop/cart.py:3, in Cart.total(self, n)
      2 def total(self, n):
----> 3     return share(1, n)

File ~/my demo/shop/cart.py:7, in share(a, n)
      6 def share(a, n):
----> 7     return a / n

ZeroDivisionError: division by zero
`, python + ", shop/cart.py:1 "},
		"IPython 7": {`ZeroDivisionError                         Traceback (most recent call last)
<ipython-input-1-6fa54f11c2eb> in <cell line: 0>()
----> 2 Cart().total(0)

/demo/shop/cart.py in total(self, n)
      1 class Cart:
      2     def total(self, n):
----> 3         return share(1, n)
      4 

/demo/shop/cart.py in share(a, n)
      6 def share(a, n):
----> 7     return a / n

ZeroDivisionError: division by zero
`, python},
		"rich": {`╭── Traceback (most recent call last) ──╮
│ in <module>:3                         │
│                                       │
│ /home/someone/work/demo/shop/cart.py: │
│ 3 in total                            │
│                                       │
│   2 │   def total(self, n):           │
│ ❱ 3 │   │   return share(1, n)        │
│                                       │
│ /home/someone/demo/shop/cart.py:7 in  │
│ share                                 │
│                                       │
│ ❱ 7 │   return a / n                  │
╰───────────────────────────────────────╯
ZeroDivisionError: division by zero
`, python},
		"curly quotes":      {"File “/x/shop/cart.py”, line 3, in total\nFile “/x/shop/cart.py”, line 7, in share\n", python},
		"Firefox":           {"share@http://localhost:5173/src/cart.js?t=1:7:16\nasync*total@webpack:///./src/cart.js:3:1\n", script},
		"Firefox's console": {"  share http://localhost/src/cart.js:7\n  total http://localhost/src/cart.js:3\n", script},
		"Chrome's console":  {"share @ cart.js:7\ntotal @ cart.js:3\n(anonymous) @ cart.js:9\n", script + ", web/src/cart.js:9 "},
		"-trimpath":         {"goroutine 1 [running]:\nstrings.Repeat()\n\tstrings/strings.go:628\nmain.f()\n\texample.com/app/a.go:6\n", "a.go:6 main.f"},
		"paths from the project's root": {
			"goroutine 1 [running]:\nexample.com/app/strings.Pad()\n\tstrings/strings.go:8\n", "strings/strings.go:8 strings.Pad",
		},
		"a race": {`WARNING: DATA RACE
Read at 0x00c00009e080 by goroutine 7:
  main.count()
      /x/a.go:10 +0xa4
  main.watch()
      /x/a.go:16 +0x139

Previous write at 0x00c00009e080 by main goroutine:
  main.add()
      /x/a.go:6 +0x44

Goroutine 7 (running) created at:
  main.main()
      /x/a.go:20 +0x8a
`, "a.go:10 main.count, a.go:6 main.add, a.go:16 main.watch"},
		"undefined behaviour and a leak": {
			"a.c:14:12: runtime error: signed integer overflow\nDirect leak:\n    #1 0x55e8 in make a.c:4\n", "a.c:14 , a.c:4 make",
		},
		"Tomcat":          {"X: x\n\torg.acme.shop.Cart.share(Cart.java:7)\n\torg.acme.shop.Cart.total(Cart.java:3)\n", java},
		"shortened names": {"X: x\n\tat o.a.shop.Cart.share(Cart.java:7)\n\tat o.a.s.Cart.total(Cart.java:3)\n", java},
	} {
		for _, trace := range []string{c.trace, strings.ReplaceAll(c.trace, "\n", "\r\n")} {
			if got := placesOf(t, p, trace); got != c.want {
				t.Errorf("%s gives %q, want %q", name, got, c.want)
			}
		}
	}
}

func TestAnInstalledCopyOfTheProjectIsPlacedAndOtherLibrariesAreNot(t *testing.T) {
	p := Project{Root: "/home/someone/shop"}
	p.Files = []string{
		"src/shop/__init__.py", "src/shop/cart.py", "src/shop/logging/__init__.py", "src/shop/plain/tax.py",
		"src/shop/_vendor/six.py", "tools/random.py", "lib/router.js", "cart/cart.go", "src/cart.rs",
	}
	origins := p.origins(host.Conventions())
	for name, want := range map[string]string{
		"/v/lib/python3.13/site-packages/shop/cart.py":                   "src/shop/cart.py",
		`C:\v\Lib\site-packages\shop\plain\tax.py`:                       "src/shop/plain/tax.py",
		"/app/shop/cart.py":                                              "src/shop/cart.py",
		"/app/node_modules/shop/lib/router.js":                           "lib/router.js",
		"/app/node_modules/@acme/shop/lib/router.js":                     "lib/router.js",
		"/root/go/pkg/mod/example.com/acme/shop/v2@v2.1.0/cart/cart.go":  "cart/cart.go",
		"/root/.cargo/registry/src/index-6f17d22/shop-0.4.1/src/cart.rs": "src/cart.rs",

		"/usr/lib/python3.13/logging/__init__.py":                                 "",
		"/usr/lib/python3.13/random.py":                                           "",
		"/v/lib/python3.13/site-packages/six.py":                                  "",
		"/v/lib/python3.13/site-packages/other/cart.py":                           "",
		"other/shop/cart.py":                                                      "",
		"/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/std/src/cart.rs": "",
		"/app/other/cart.py":                                                      "",
		"/home/someone/shop/node_modules/express/lib/router.js":                   "",
		"/app/node_modules/other/shop/lib/router.js":                              "",
		"/app/node_modules/shop-utils/lib/router.js":                              "",
		"/root/go/pkg/mod/example.com/acme/workshop@v1.0.0/cart/cart.go":          "",
		"/root/.cargo/registry/src/index-6f17d22/other-0.4.1/src/cart.rs":         "",
	} {
		if got, found := origins.of(name); found != (want != "") || found && got != want {
			t.Errorf("%s gives %q, %t", name, got, found)
		}
	}
	const trace = "Error: x\n    at route (/app/node_modules/shop/lib/router.js:4:2)\n"
	if got := placesOf(t, p, trace); got != "lib/router.js:4 route" {
		t.Errorf("a trace of Node gives %q", got)
	}
}

func TestAFrameThatFitsSeveralFilesIsNamedAndAFolderSettlesIt(t *testing.T) {
	p := Project{}
	p.Files = []string{"services/billing/app/views.py", "services/users/app/views.py"}
	const trace = "  File \"/srv/app/views.py\", line 3, in view\n"
	var notice string
	frames := must(p.Frames(t.Context(), host, trace, func(message string) { notice += message }))
	if len(frames) > 0 || !strings.Contains(notice, "fits "+p.Files[0]+" and "+p.Files[1]) {
		t.Errorf("got %v and %q", frames, notice)
	}
	if got := placesOf(t, p, strings.Replace(trace, "/srv", "/srv/billing", 1)); got != p.Files[0]+":3 view" {
		t.Errorf("a longer path gives %q", got)
	}
	p.Folder = "services/users"
	if got := placesOf(t, p, trace); got != p.Files[1]+":3 view" {
		t.Errorf("the folder gives %q", got)
	}
}
