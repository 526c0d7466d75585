package trace

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"bugmap/plugins/sdk"
)

// pythonStories each give a test, a function, and the story of its last call.
var pythonStories = [][3]string{
	{"test_find", "find", `
		place = 0 | place=0
		for item in items: | item=4
		if item == goal:
		place += 1 | place=1
		for item in items: | item=7
		if item == goal:
		return place => return 1`},
	{"test_spend", "spend", `
		spent += amount + FEE +2 | spent (outer)=3 | log (outer)=[2] => return 3`},
	{"test_lookup", "lookup", `
		try:
		found = table[key]
		except KeyError as error: +1 | found=('a',)
		return found => return ('a',)`},
	// What is thrown out is not the exception that was raised last.
	{"test_strict", "strict", `
		try:
		return table[key]
		with contextlib.suppress(ZeroDivisionError): +1
		with contextlib.suppress(ZeroDivisionError): => throw KeyError('a')`},
	{"test_countdown", "countdown", `
		while n > 0:
		yield n => yield 2
		n -= 1 | n=1
		while n > 0:
		yield n => yield 1
		n -= 1 | n=0
		while n > 0: => return None`},
	{"test_leaves", "leaves", `
		if isinstance(tree, list):
		yield from leaves(tree[0]) => yield 7
		> if isinstance(tree, list):
		> yield tree => yield 7`},
	{"test_chain", "chain", `
		yield from (1, 2) => yield 1
		yield from (1, 2) => yield 2`},
	{
		"test_tag",
		"tag",
		`cart.total = error.status = 3 | cart=Cart([1], total=3) | error=RefusedError('no', status=3) => return None`,
	},
	{"test_patient", "patient", `
		while True:
		try:
		yield => yield None
		except KeyError: +1
		while True:
		try:
		yield => yield None
		except KeyError: => throw ValueError('enough')`},
	{"test_slowly", "slowly", `await asyncio.sleep(0) +2 | n=2 => return 2`},
	{"test_ticks", "ticks", `await asyncio.sleep(0.001) +1 => yield 3`},
	{"test_squares", "squares", `item = "kept" +6 | item='kept' | total=5 | largest=0 => return 5`},
	{"test_halve", "halve", `halve = lambda x: x // 2 => return 4`},
	{"test_thread", "halve", `halve = lambda x: x // 2 => return 3`},
	{"test_fork", "halve", `halve = lambda x: x // 2 => return 1`},
	{"test_deposit", "Account.deposit", `self.balance += amount | self=Account(balance=7) => return None`},
}

// The older Python has coverage.py's tracer, and the newer sys.monitoring and pytest-cov. See .ci/tools.sh.
func TestPython(t *testing.T) {
	for _, command := range []string{"python3 -m pytest", "python3 -m unittest", "python3.14 -m pytest --cov", "python3.14 -m unittest"} {
		t.Run(command, func(t *testing.T) {
			s := openStage(t, copyOf(t, "python"), "subjects.py", strings.Fields(command)...)
			checkPythonCoverage(t, s)
			for _, c := range pythonStories {
				if trace := s.expect(t, c[0], c[1], c[2]); trace.Calls != 1 || trace.Cut || len(trace.Notes) > 0 {
					t.Errorf("%s: want one whole call and no notes: %+v", c[0], trace)
				}
			}
			checkPythonCoverage(t, s)
			if strings.HasSuffix(command, "unittest") {
				checkPythonCalls(t, s)
				checkPythonLimits(t, s)
				checkPythonValues(t, s)
			}
			checkPythonEdits(t, s)
		})
	}
}

func pythonID(s stage, name string) string {
	return s.tests[slices.IndexFunc(s.tests, func(test sdk.Test) bool { return strings.HasSuffix(test.ID, name) })].ID
}

func checkPythonCoverage(t *testing.T, s stage) {
	t.Helper()
	find := pythonID(s, "test_find")
	run := must(s.Drivers[0].Run(t.Context(), sdk.Plan{Tests: []string{find}, Coverage: true}, nil))
	if got, want := run.Results[0].Lines[s.file], []int{11, 12, 13, 14, 15}; !slices.Equal(got, want) {
		t.Errorf("%s covers %v, want %v", find, got, want)
	}
}

func expectPythonNote(t *testing.T, trace *Trace, part string) {
	t.Helper()
	if !strings.Contains(strings.Join(trace.Notes, "\n"), part) {
		t.Errorf("no note on %s says %q: %q", trace.Function, part, trace.Notes)
	}
}

func checkPythonCalls(t *testing.T, s stage) {
	last := s.expect(t, "test_several", "factorial", "if n < 2:\nreturn 1 => return 1")
	if last.Call != 3 || last.Calls != 3 {
		t.Errorf("got call %d of %d, want 3 of 3", last.Call, last.Calls)
	}
	expectStory(t, must(s.record(t, "test_several", "factorial", Options{Call: 2})), `
		if n < 2:
		below = factorial(n - 1) +1 | below=2 => return 6
		> if n < 2:
		> below = factorial(n - 1) +1 | below=1 => return 2
		> > if n < 2:
		> > return 1 => return 1`)

	second := s.expect(t, "test_interleaved", "countdown", `
		while n > 0:
		yield n => yield 1
		n -= 1 | n=0
		while n > 0: => return None`)
	if second.Calls != 2 {
		t.Errorf("two generators count as %d calls", second.Calls)
	}
	if dropped := s.expect(t, "test_dropped", "countdown", "while n > 0:\nyield n => yield 2"); dropped.Exit != nil {
		t.Errorf("a dropped generator ends in %+v", dropped.Exit)
	}
	expectPythonNote(t, s.expect(t, "test_find", "limit", "return base * 10 => return 40"), "being imported")
	lambdas := subjectIn(t, s.file, must(s.Original(s.file)), "both")
	lambdas.Function = lambdas.Outline.Functions[slices.Index(lambdas.Outline.Functions, lambdas.Function)+1]
	twin := must(
		Record(
			t.Context(),
			s.Drivers[0],
			lambdas,
			Test{ID: pythonID(s, "test_both")},
			Options{TestTimeout: time.Minute},
		),
	)
	if expectPythonNote(t, twin, "several lambdas"); twin.Calls != 1 || twin.Exit.Value != "6" {
		t.Errorf("want only the first lambda of the line: %+v", twin)
	}
	if _, err := s.record(t, "test_find", "factorial", Options{}); err == nil ||
		!strings.Contains(err.Error(), "not seen to call") {
		t.Errorf("a function that is not called gives %v", err)
	}
}

func checkPythonLimits(t *testing.T, s stage) {
	long := must(s.record(t, "test_long", "add_up", Options{Call: 1, Steps: 5}))
	expectStory(t, long, `
		total = 0 | total=0
		for i in range(n): | i=0
		total += i
		for i in range(n): | i=1
		total += i`)
	if !long.Cut || long.Calls != 2 || long.Exit != nil {
		t.Errorf("want the first of two calls, cut: %+v", long)
	}
	if exact := must(s.record(t, "test_long", "add_up", Options{Call: 2, Steps: 5})); exact.Cut || exact.Exit == nil {
		t.Errorf("want all of a call of five steps: %+v", exact)
	}
	// A comprehension takes no steps of its own.
	if squares := must(s.record(t, "test_squares", "squares", Options{Steps: 4})); squares.Cut {
		t.Errorf("want all of four statements: %+v", squares)
	}

	deep := must(s.record(t, "test_bottomless", "bottomless", Options{Steps: 5000}))
	if len(deep.Entries) < 900 || deep.Entries[899].Depth != 899 || deep.Entries[899].Variables[0].Before != "899" {
		t.Errorf("endless recursion gives %d entries", len(deep.Entries))
	}
	expectPythonNote(t, deep, "recursion limit")
	expectPythonNote(t, s.expect(t, "test_untraced", "untraced", "sys.settrace(None)"), "switched the tracing off")
	expectPythonNote(t, s.expect(t, "test_leave", "leave", "status += 1 +1"), "exited with status 3")
}

func checkPythonValues(t *testing.T, s stage) {
	var numbers, pairs []string
	for n := range 1_000_000 {
		if n < 100 || n >= 999_900 {
			numbers = append(numbers, fmt.Sprint(n))
		}
		if n < 100 || n >= 99_900 && n < 100_000 {
			pairs = append(pairs, fmt.Sprintf("%d: %d", n, -n))
		}
	}
	ends := func(text string) string { return text[:valueLength/2] + "…" + text[len(text)-valueLength/2+1:] }
	for i, want := range []string{
		ends("[" + strings.Join(numbers, ", ") + "]"),
		ends("'<" + strings.Repeat("a", 1000) + ">'"),
		ends("{" + strings.Join(pairs, ", ") + "}"),
		"[[1, [...]], Node(next=Node(...)), Touchy(state='calm'), <unprintable>]",
		`[(1,), set(), {2}, 'a\nb', Point(x=1, y=2), Colour.RED, Counter({'a': 2}), Decimal('1.5')]`,
		"[<object>, <list_iterator>, <function find>, <generator countdown>, <class 'int'>, <method test_find>]",
	} {
		trace := must(s.record(t, "test_values", "keep", Options{Call: i + 1}))
		if got := trace.Entries[0].Variables[0].Before; got != want || len(trace.Notes) > 0 {
			t.Errorf("value %d is\n%s\nwant\n%s\nnotes: %q", i+1, got, want, trace.Notes)
		}
	}
}

// checkPythonEdits keeps the file's size, and most likely its time, which are all that Python checks its bytecode by.
func checkPythonEdits(t *testing.T, s stage) {
	edit := func(to string) {
		content := strings.Replace(string(must(s.Original(s.file))), "x // 2", to, 1)
		if err := s.Edit(map[string][]byte{s.file: []byte(content)}); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range [][2]string{{"x // 3", "3"}, {"x // 5", "1"}} {
		edit(c[0])
		s.expect(t, "test_halve", "halve", "halve = lambda x: x // 2 => return "+c[1])
	}
	edit("x // )")
	if _, err := s.record(t, "test_halve", "halve", Options{}); err == nil ||
		!strings.Contains(err.Error(), "SyntaxError") {
		t.Errorf("a file that does not parse gives %v", err)
	}
}

func TestPythonKeepsTheStepsBeforeAHang(t *testing.T) {
	s := openStage(t, copyOf(t, "python"), "subjects.py", "python3", "-m", "pytest")
	trace := must(s.record(t, "test_wait", "wait", Options{Granularity: ByLine, TestTimeout: time.Second}))
	expectStory(t, trace, "seconds *= 1000 | seconds=2000\nthreading.Event().wait(seconds)")
	if !trace.Entries[1].Unfinished || trace.Exit != nil {
		t.Errorf("the call seems to have ended: %+v", trace)
	}
	expectPythonNote(t, trace, "stopped after")
	s.expect(t, "test_halve", "halve", "halve = lambda x: x // 2 => return 4")
}
