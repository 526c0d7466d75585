package trace

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"bugmap/app/internal/testrun"
	"bugmap/app/internal/testrun/maventest"
	"bugmap/app/internal/testrun/sandbox"
	"bugmap/plugins/sdk"
)

const shopFile = "src/main/java/shop/Shop.java"

// TestJava has one stage for all its cases, as Maven takes seconds to open one.
func TestJava(t *testing.T) {
	folder := copyOf(t, "java")
	maventest.Repository(t)
	s := javaStage{openStage(t, folder, shopFile)}
	if kind := s.Sandbox(); kind == sandbox.Landlock || kind == sandbox.Seatbelt {
		t.Skipf("%s gives the debugger no loopback", kind)
	}
	t.Run("loops and calls", s.loopsAndCalls)
	t.Run("recursion", s.recursion)
	t.Run("exceptions", s.exceptions)
	t.Run("methods, constructors and overloads", s.members)
	t.Run("an iterator and lambdas", s.closures)
	t.Run("a static field", s.staticField)
	t.Run("a long loop", s.longLoop)
	t.Run("awkward values", s.awkwardValues)
	t.Run("a hang", s.hang)
	t.Run("a class without names", s.strippedClass)
	t.Run("a changed file", s.changedFile)
}

type javaStage struct{ stage }

// recordAt traces the test "serves" through the innermost function around a text, since names do not tell overloads or lambdas apart.
func (s javaStage) recordAt(t *testing.T, text string) (*Trace, error) {
	t.Helper()
	subject := subjectIn(t, s.file, must(s.Original(s.file)), "sum")
	start := strings.Index(subject.File.Text, text)
	subject.Function = subject.Outline.Functions[subject.Outline.FunctionOf(sdk.Span{Start: start, End: start + len(text)})]
	return Record(
		t.Context(),
		s.Drivers[0],
		subject,
		Test{ID: "shop.ShopTest#serves"},
		Options{TestTimeout: time.Minute},
	)
}

func expectJavaCalls(t *testing.T, trace *Trace, call, calls int) {
	t.Helper()
	if trace.Call != call || trace.Calls != calls {
		t.Errorf("it is call %d of %d, want %d of %d", trace.Call, trace.Calls, call, calls)
	}
}

func expectJavaNote(t *testing.T, trace *Trace, start string) {
	t.Helper()
	if !slices.ContainsFunc(trace.Notes, func(note string) bool { return strings.HasPrefix(note, start) }) {
		t.Errorf("none of the notes %q starts with %q", trace.Notes, start)
	}
}

func (s javaStage) staticField(t *testing.T) {
	trace := s.expect(t, "#spends", "spend", "spent += amount + fee; +1 | spent (outer)=3 => return 3")
	if variables := trace.Entries[0].Variables; len(variables) != 2 {
		t.Errorf("want only the argument and the field that changes: %+v", variables)
	}
}

func (s javaStage) loopsAndCalls(t *testing.T) {
	expectJavaCalls(t, s.expect(t, "#sums", "sum", `
		int total = 0; | total=0
		for (int price : prices) { | price=5
		if (price < 0) {
		total += price; | total=5
		for (int price : prices) { | price=-1
		if (price < 0) {
		return -1; => return -1`), 2, 2)
	// This loop jumps to the method's first instruction, which is no new call.
	expectJavaCalls(t, s.expect(t, "#shrinks", "shrink", `
		while (size > 2) {
		size /= 2; | size=4
		while (size > 2) {
		size /= 2; | size=2
		while (size > 2) {
		return size; => return 2`), 1, 1)
}

func (s javaStage) recursion(t *testing.T) {
	trace := must(s.record(t, "#recurses", "fibonacci", Options{Call: 1}))
	expectStory(t, trace, `
		if (n < 2) {
		int previous = fibonacci(n - 1); +1 | previous=1 => return 1
		> if (n < 2) {
		> return n; => return 1
		> if (n < 2) {
		> return n; => return 0`)
	expectJavaCalls(t, trace, 1, 2)
	if len(trace.Notes) > 0 {
		t.Errorf("the second call, with its 240,000 inner ones, led to %q", trace.Notes)
	}
	expectJavaNote(
		t,
		s.expect(t, "#overflows", "overflow", `return endless(n); => throw StackOverflowError`),
		"The stack overflowed in call 1",
	)
	expectJavaNote(t, must(s.record(t, "#overflows", "endless", Options{Steps: 3})), "The stack overflowed in call 1")
}

func (s javaStage) exceptions(t *testing.T) {
	s.expect(t, "#fails", "parse", `
		value = Integer.parseInt(text);
		} catch (NumberFormatException e) { +1 | value=-1
		return value; => return -1`)
	s.expect(t, "#fails", "descend", `
		seen.add(floors); +1 | seen=[1]
		descend(floors - 1, seen); | seen=[1, 0] => throw IllegalStateException: the cellar
		> seen.add(floors); +1 | seen=[1, 0]
		> throw new IllegalStateException("the cellar"); => throw IllegalStateException: the cellar`)
	// Another method catches it between two calls, and calls again at the same depth.
	s.expect(t, "#fails", "retry", `
		if (left < 2) {
		return orElse(Shop::retry); => return 6
		> if (left < 2) {
		> return 6 / left; => throw ArithmeticException: / by zero
		> if (left < 2) {
		> return 6 / left; => return 6`)
}

func (s javaStage) members(t *testing.T) {
	s.expect(t, "#serves", "Till.take", `sales++; +1 | this=Till{sales=2, cash=8} => return`)
	expectStory(t, must(s.recordAt(t, "cash = opening")), `cash = opening; | this=Till{sales=1, cash=5} => return`)
	overload := must(s.recordAt(t, "return label(number)"))
	if want := (Exit{sdk.Returned, `"size 2"`}); overload.Exit == nil || *overload.Exit != want ||
		overload.Entries[0].Variables[0].Before != `"M"` {
		t.Errorf("the second overload has %+v and\n%s", overload.Exit, story(overload))
	}
}

func (s javaStage) closures(t *testing.T) {
	expectJavaCalls(
		t,
		s.expect(t, "#serves", "next", `return from - given++; | this=Shop$1{given=2, from=2} => return 1`),
		2,
		2,
	)
	// One other lambda shares its first line, and one lies within it.
	lambda := must(s.recordAt(t, "int gross"))
	expectStory(t, lambda, `int gross = price + tax; +1 | gross=12 => return 24`)
	if got, want := fmt.Sprint(
		lambda.Entries[0].Variables,
	), "[{tax 2 2 false} {price 10 10 false} {gross  12 true}]"; got != want {
		t.Errorf("its variables are %s, want %s", got, want)
	}
	if _, err := s.recordAt(t, "price - 1"); err == nil || !strings.Contains(err.Error(), "give it a line of its own") {
		t.Errorf("one of two lambdas on a line: %v", err)
	}
}

func (s javaStage) longLoop(t *testing.T) {
	trace := must(s.record(t, "#spins", "spin", Options{Call: 1, Steps: 6}))
	expectStory(t, trace, `
		long total = 0; | total=0
		for (int i = 0; i < rounds; i++) { | i=0
		total += i;
		for (int i = 0; i < rounds; i++) { | i=1
		total += i; | total=1
		for (int i = 0; i < rounds; i++) {`)
	expectJavaCalls(t, trace, 1, 2)
	if !trace.Cut || trace.Exit != nil {
		t.Errorf("cut is %v, and the exit %v", trace.Cut, trace.Exit)
	}
}

func (s javaStage) awkwardValues(t *testing.T) {
	numbers := make([]string, 100_000)
	for i := range numbers {
		numbers[i] = fmt.Sprint(i)
	}
	list := "[" + strings.Join(numbers, ", ") + "]"
	// A Link's toString would end the JVM.
	variables := s.expect(t, "#keepsAwkwardValues", "keep", `first = null; | first=null => return`).Entries[0].Variables
	for i, want := range []string{
		"Link{next=<cycle>}",
		`"<` + strings.Repeat("€", 148) + "…" + strings.Repeat("€", 147) + `>"`,
		list[:150] + "…" + list[len(list)-149:],
		`{"z"=[1, 2, 3], "y"=[1.5], "x"={1="a", 2="b"}}`,
		`[['a', 'b', '\n'], "\"é\"", DAYS, 1.50, {1=true}, null, <lambda>]`,
		"<unprintable>",
	} {
		if variables[i].Before != want {
			t.Errorf("%s is %s, want %s", variables[i].Name, variables[i].Before, want)
		}
	}
}

func (s javaStage) hang(t *testing.T) {
	trace := must(s.record(t, "#hangs", "await", Options{TestTimeout: 3 * time.Second}))
	expectStory(t, trace, `ticket++; +1`)
	expectJavaNote(t, trace, "The test did not end in time")
	if !trace.Entries[0].Unfinished {
		t.Errorf("it has %+v", trace.Entries)
	}
}

func (s javaStage) strippedClass(t *testing.T) {
	s.file = "src/test/java/shop/ShopTest.java"
	s.expect(t, "#shrinks", "twice", `int doubled = 2 * number; +1 | doubled=2 => return 2`)
}

func (s javaStage) changedFile(t *testing.T) {
	original := must(s.Original(s.file))
	must(s.Plant(map[string][]byte{s.file: bytes.Replace(original, []byte("size /= 2;"), []byte("\nsize /= 9;"), 1)}))
	s.expect(t, "#shrinks", "shrink", `
		while (size > 2) {
		size /= 9; | size=1
		while (size > 2) {
		return size; => return 1`)
	must(s.Plant(map[string][]byte{s.file: bytes.Replace(original, []byte("size /= 2;"), []byte("size /= two;"), 1)}))
	if _, err := s.record(t, "#shrinks", "shrink", Options{}); err == nil ||
		!strings.Contains(err.Error(), "cannot find symbol") {
		t.Errorf("with an edit that does not compile: %v", err)
	}
}

func TestJavaSaysWhenTheSandboxHasNoLoopback(t *testing.T) {
	folder := copyOf(t, "java")
	if sandbox.Try(t.Context(), sandbox.Landlock) != nil ||
		!strings.Contains(sandbox.Landlock.Describe(sandbox.Grants{}), "cannot use plain TCP") {
		t.Skip("needs a Landlock that stops TCP")
	}
	maventest.Repository(t)
	target := must(
		testrun.FindTarget(t.Context(), host, testrun.Request{Here: folder}, func(message string) { t.Error(message) }),
	)
	harness := must(
		testrun.Open(
			t.Context(),
			target.Project,
			target.Suites,
			testrun.Authorization{
				Consent: testrun.Trusted().AndEditsWithoutSandbox(),
				Options: sandbox.Options{Kind: sandbox.Landlock, Cache: t.TempDir()},
			},
		),
	)
	defer harness.Close()
	s := stage{harness, shopFile, []sdk.Test{{ID: "shop.ShopTest#sums"}}}
	if _, err := s.record(t, "#sums", "sum", Options{}); err == nil ||
		!strings.Contains(err.Error(), "pass --allow-loopback") {
		t.Errorf("got %v", err)
	}
}
