package trace

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"bugmap/plugins/sdk"
)

const goCases = "cases/cases.go"

// goStories are traced through the last call, unless they name another.
var goStories = []struct {
	name, test, function string
	call, calls          int
	want                 string
}{
	{"a loop", "TestSum", "Sum", 0, 1, `
		total := 0 | total=0
		for i := 0; i < len(list); i++ { | i=0
		if list[i] < 0 {
		total += list[i] | total=2
		for i := 0; i < len(list); i++ { | i=1
		if list[i] < 0 {
		continue
		for i := 0; i < len(list); i++ {
		return total => return 2`},
	{"branches", "TestName", "Name", 0, 1, `
		name := "many" | name="many"
		case n == 0:
		case n == 1: +1 | name="one"
		if n > 0 {
		n-- | n=0
		return name => return "one"`},
	{"a variable that hides another, and a fraction of a second", "TestHide", "Hide", 0, 1, `
		at := time.Unix(0, 5e8).UTC() +1 | at=1970-01-01T00:00:00.5Z
		n := 5 +2 | n (inner)=6
		return n => return 6`},
	{"variables of the package", "TestSpend", "Spend", 0, 1, `
		spent += amount + fee +2 | log (outer)=[]int{2} | spent (outer)=3 => return 3`},
	{"an instruction with the loop's line amid its body", "TestDiscount", "Discount", 0, 1, `
		for _, item := range items { | item=cases.Item{Name: "a", Price: 100}
		item.Price -= item.Price * percent / 100
		for _, item := range items { => return`},
	{"the first of two calls", "TestFind", "Find", 1, 2, `
		for i, word := range words {
		return -1, errors.New("none") => return -1, &errors.errorString{s: "none"}`},
	{"an early return in a subtest", "TestFind", "Find", 0, 2, `
		for i, word := range words { | i=0 | word="a"
		if word == wanted {
		for i, word := range words { | i=1 | word="b"
		if word == wanted {
		return i, nil => return 1, nil`},
	{"recursion", "TestFib", "Fib", 0, 1, `
		if n < 2 {
		return Fib(n-1) + Fib(n-2) => return 1
		> if n < 2 {
		> return n => return 1
		> if n < 2 {
		> return n => return 0`},
	{"a call after millions of inner ones", "TestDeep", "Fib", 2, 2, `
		if n < 2 {
		return n => return 1`},
	{"a panic that ends the test", "TestPick", "Pick", 0, 1, `
		if i < 2 {
		return Pick(list, i+1) => throw runtime error: index out of range [2] with length 1
		> if i < 2 {
		> return list[i] => throw runtime error: index out of range [2] with length 1`},
	{"a panic that the test recovers from", "TestRecovers", "Pick", 1, 2, `
		if i < 2 {
		return list[i] => throw runtime error: index out of range [2] with length 0`},
	{"a panic that the function recovers from", "TestDivide", "Divide", 0, 1, `
		defer func() { +5 | err=&errors.errorString{s: "by zero"} => return 0, &errors.errorString{s: "by zero"}`},
	{"a literal that is called at once", "TestAtOnce", "AtOnce", 0, 1, `
		func() { +4 => return 1`},
	{"a panic that a callee recovers from", "TestAfterRecovery", "AfterRecovery", 0, 1, `
		quotient, _ := Divide(1, a) +2 | quotient=2 => return 2`},
	{"a slice that holds itself", "TestItself", "Itself", 0, 1, `
		list := make([]any, 1) +2 | list=[]any{<cycle>} => return 1`},
	{"an iterator", "TestSquares", "squares", 0, 1, `
		for i := 1; i <= n; i++ { | i=1
		if !yield(i * i) { => yield 1
		for i := 1; i <= n; i++ { | i=2
		if !yield(i * i) { => yield 4
		for i := 1; i <= n; i++ { => return`},
	{"a yield that cannot be shown", "TestSquares", "Names", 0, 1, `
		yield(1, Name(1)) => yield 1, <unprintable>`},
	{"a range over an iterator", "TestFirstOver", "FirstOver", 0, 1, `
		skipped := 0 | skipped=0
		for square := range Squares(9) { | square=1
		if square > limit {
		skipped++ | skipped=1
		for square := range Squares(9) { | square=4
		if square > limit {
		return square => return 4`},
	{"a recursive iterator", "TestAll", "All", 0, 1, `
		if n.Next != nil {
		for value := range n.Next.All { | value=2
		> if n.Next != nil {
		> yield(n.Value) => yield 2
		yield(value) => yield 2
		yield(n.Value) => yield 1`},
	{"a closure on one line", "TestScale", "times", 0, 2, `
		times := func(n int) int { return n * factor } => return 6`},
	{"the function around it", "TestScale", "Scale", 0, 1, `
		times := func(n int) int { return n * factor } | times=cases.Scale.func1
		for i, n := range list { | i=0 | n=1
		list[i] = times(n) | list=[]int{3, 2}
		for i, n := range list { | i=1 | n=2
		list[i] = times(n) | list=[]int{3, 6}
		for i, n := range list { => return`},
	{"a result on the heap", "TestLater", "Later", 0, 1, `
		kept = func() { count++ } +2 | count=1 | kept (outer)=cases.Later.func1 => return 1`},
	{"a function with no frame", "TestLater", "Tick", 0, 1, `
		ticks++ | ticks (outer)=1 => return`},
	{"a generic method, from another package", "TestPush", "Push", 1, 2, `
		s.items = append(s.items, item) | s=&cases.Stack[string]{items: []string{"hello"}} => return`},
	{"a generic method, from an external test", "TestPush", "Push", 2, 2, `
		s.items = append(s.items, item) | s=&cases.Stack[int]{items: []int{4}} => return`},
}

func TestGo(t *testing.T) {
	s := openStage(t, copyOf(t, "go"), goCases)
	for _, c := range goStories {
		t.Run(c.name, func(t *testing.T) {
			trace := recordGo(t, s, c.test, c.function, Options{Call: c.call})
			expectStory(t, trace, c.want)
			if trace.Calls != c.calls || trace.Exit == nil || len(trace.Notes) > 0 {
				t.Errorf("it has %d calls, the exit %v and the notes %q", trace.Calls, trace.Exit, trace.Notes)
			}
		})
	}
	t.Run("a long loop", func(t *testing.T) {
		trace := recordGo(t, s, "TestLong", "Sum", Options{Call: 1, Steps: 20})
		if !trace.Cut || len(trace.Entries) != 20 || !trace.Entries[19].Unfinished || trace.Exit != nil ||
			trace.Calls != 2 {
			t.Errorf("cut is %v, after %d calls:\n%s", trace.Cut, trace.Calls, story(trace))
		}
	})
	t.Run("huge values", func(t *testing.T) {
		values := lastGoValues(recordGo(t, s, "TestHuge", "Huge", Options{}))
		for name, ends := range map[string][2]string{"list": {"[]int{7, 0, ", ", 0, 9}"}, "text": {`"<éé`, `éé>"`}} {
			value := values[name]
			if utf8.RuneCountInString(value) > valueLength || !strings.HasPrefix(value, ends[0]) ||
				!strings.HasSuffix(value, ends[1]) ||
				strings.Count(value, "…") != 1 {
				t.Errorf("%s is %s", name, value)
			}
		}
	})
	t.Run("odd values", func(t *testing.T) {
		trace := recordGo(t, s, "TestOdd", "Odd", Options{})
		values := lastGoValues(trace)
		for name, want := range map[string]string{
			"ring": "&cases.Node{Value: 1, Next: <cycle>}", "table": `map[string][]int{"a\t": nil, "b": {2}}`, "queue": "chan int (1 queued)",
			"noisy": "cases.loud{volume: 0.5}", "action": "cases.Sum", "day": "2020-01-02T00:00:00Z", "pause": "25200000000000",
		} {
			if values[name] != want {
				t.Errorf("%s is %s, want %s", name, values[name], want)
			}
		}
		if trace.Exit == nil || !strings.HasSuffix(trace.Exit.Value, "(*cases.Node)(nil), time.Duration(5)}") {
			t.Errorf("the exit is %v", trace.Exit)
		}
	})
	t.Run("arguments in registers", func(t *testing.T) {
		want := []Variable{
			{Name: "reason", Before: `&errors.errorString{s: "EOF"}`},
			{Name: "done", Before: "cases.Tick"},
		}
		for i, v := range recordGo(t, s, "TestLater", "Done", Options{}).Entries[0].Variables[:2] {
			if v.Name != want[i].Name || v.Before != want[i].Before {
				t.Errorf("%s is %s at first, want %v", v.Name, v.Before, want[i])
			}
		}
	})
	t.Run("a test that hangs", func(t *testing.T) {
		trace := recordGo(t, s, "TestWait", "Wait", Options{Granularity: ByLine, TestTimeout: 3 * time.Second})
		expectStory(t, trace, "n++ | n=2\ntime.Sleep(time.Hour)")
		if trace.Exit != nil || len(trace.Notes) != 1 || !strings.Contains(trace.Notes[0], "ran out of time") {
			t.Errorf("it has the exit %v and the notes %q", trace.Exit, trace.Notes)
		}
	})
	t.Run("a test that never stops calling", func(t *testing.T) {
		trace := recordGo(t, s, "TestForever", "Name", Options{Call: 1})
		if trace.Exit == nil || len(trace.Notes) != 1 || !strings.Contains(trace.Notes[0], "not counted") {
			t.Errorf("it has the exit %v and the notes %q", trace.Exit, trace.Notes)
		}
	})
	t.Run("a function that is not linked", func(t *testing.T) {
		if _, err := s.record(t, "TestPush", "Fib", Options{}); err == nil ||
			!strings.Contains(err.Error(), "was not seen to call") {
			t.Errorf("the error is %v", err)
		}
	})
	t.Run("a changed file", func(t *testing.T) { checkGoChanges(t, s) })
}

func checkGoChanges(t *testing.T, s stage) {
	plant := func(old, replacement string) {
		must(
			s.Plant(
				map[string][]byte{
					goCases: bytes.Replace(must(s.Original(goCases)), []byte(old), []byte(replacement), 1),
				},
			),
		)
	}
	outcome := func() sdk.Outcome {
		plan := sdk.Plan{Tests: []string{"example.com/traced/cases TestPick"}, TestSeconds: 60}
		return must(s.Drivers[0].Run(t.Context(), plan, nil)).Results[0].Outcome
	}
	before := outcome()
	plant("return list[i]", "return list[0]")
	if exit := recordGo(t, s, "TestPick", "Pick", Options{}).Exit; exit == nil || *exit != (Exit{sdk.Returned, "4"}) {
		t.Errorf("the exit is %v", exit)
	}
	// Only the trace was told of the change.
	if after := outcome(); before != sdk.Crashed || after != sdk.Passed {
		t.Errorf("the test %s, and then %s", before, after)
	}
	plant("return list[0]", "return absent")
	if _, err := s.record(t, "TestPick", "Pick", Options{}); err == nil ||
		!strings.Contains(err.Error(), "undefined: absent") {
		t.Errorf("the error is %v", err)
	}
}

func TestGoWithoutDelve(t *testing.T) {
	folder := copyOf(t, "go")
	t.Setenv("GOBIN", t.TempDir())
	t.Setenv("GOPATH", t.TempDir())
	t.Setenv("PATH", strings.Join(slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(place string) bool {
		_, err := exec.LookPath(filepath.Join(place, "dlv"))
		return err == nil
	}), string(filepath.ListSeparator)))
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("dlv cannot be hidden, as it is beside go")
	}
	_, err := openStage(t, folder, goCases).record(t, "TestSum", "Sum", Options{})
	if err == nil || !strings.Contains(err.Error(), "go install github.com/go-delve/delve/cmd/dlv") {
		t.Errorf("the error is %v", err)
	}
}

func recordGo(t *testing.T, s stage, test, function string, options Options) *Trace {
	t.Helper()
	trace, err := s.record(t, test, function, options)
	if err != nil {
		t.Fatal(err)
	}
	return trace
}

func lastGoValues(trace *Trace) map[string]string {
	values := map[string]string{}
	for _, v := range trace.Entries[len(trace.Entries)-1].Variables {
		values[v.Name] = v.After
	}
	return values
}
