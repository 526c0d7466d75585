package trace

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"bugmap/plugins/sdk"
)

func TestJavaScriptFlow(t *testing.T) {
	s := openStage(t, copyOf(t, "javascript"), "shop.js")
	for _, c := range []struct {
		test, function string
		call, calls    int
		want           string
	}{
		{"totals", "total", 0, 2, `
			let sum = 0; | sum=0
			for (const price of prices) { | price=1
			if (price > limit) {
			const taxed = price * 2; +1 | sum=2
			for (const price of prices) { | price=2
			if (price > limit) {
			const taxed = price * 2; +1 | sum=6
			for (const price of prices) {
			return sum; => return 6`},
		{"totals", "total", 1, 2, `
			let sum = 0; | sum=0
			for (const price of prices) { | price=1
			if (price > limit) {
			const taxed = price * 2; +1 | sum=2
			for (const price of prices) { | price=7
			if (price > limit) {
			return -1; => return -1`},
		{"spends", "spend", 0, 1, `
			spent += amount + fee; +2 | log (outer)=[2] | spent (outer)=3 => return 3`},
		{"hides", "hide", 0, 1, `
			if (n > 0) {
			let n = 5; +2 | n (inner)=6
			return n; => return 6`},
		{"factorial", "factorial", 0, 1, `
			if (n < 2) {
			const rest = factorial(n - 1); +1 | rest=2 => return 6
			> if (n < 2) {
			> const rest = factorial(n - 1); +1 | rest=1 => return 2
			> > if (n < 2) {
			> > return 1; => return 1`},
		{"fibonacci", "fibonacci", 3, 3, `return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); => return 1`},
		{"finds", "find", 0, 3, `
			for (const branch of tree) { | branch=[2]
			if (branch === wanted || (Array.isArray(branch) && find(branch, wanted))) {
			> for (const branch of tree) { | branch=2
			> if (branch === wanted || (Array.isArray(branch) && find(branch, wanted))) {
			> return branch; => return 2
			return branch; => return [2]`},
		{"parse", "parse", 0, 1, `
			let tries = 1; | tries=1
			refuse(text); | error=RangeError("not x")
			tries++; | tries=2
			refuse("again");
			text = ""; => throw RangeError("not again")`},
		{"halves", "halve", 3, 5, `
			while (n > 1) {
			n = Math.floor(n / 2); | n=2
			while (n > 1) {
			n = Math.floor(n / 2); | n=1
			while (n > 1) {
			if (n === 0) {
			return n; => return 1`},
		{"halves", "halve", 4, 5, `
			while (n > 1) {
			if (n === 0) {
			refuse(n); => throw RangeError("not 0")`},
		{"countdowns", "countdown", 2, 2, `
			while (n > 1) {
			yield n--; | n=1 => yield 2
			while (n > 1) {
			yield* ["a", "b"]; => yield "a"
			yield* ["a", "b"]; => yield "b"
			return "done"; => return "done"`},
		{"flatten", "flatten", 0, 1, `
			if (Array.isArray(item)) {
			yield* flatten(item[0]); => yield 7
			> if (Array.isArray(item)) {
			> yield item; => yield 7
			yield item; => yield [7]`},
		{"fetches", "fetchAll", 1, 3, `
			const first = await n; +1 | first=0
			throw new Error("none"); => throw Error("none")`},
		{"fetches", "fetchAll", 2, 3, `
			const first = await n; +1 | first=11
			const rest = first > 10 ? await fetchAll(first - 10) : 0; +1 | rest=1 => return 12
			> const first = await n; +1 | first=1
			> const rest = first > 10 ? await fetchAll(first - 10) : 0; +1 | rest=0 => return 1`},
		{"pages", "pages", 0, 1, `
			const page = await n; +1 | page=1 => yield 1
			yield page + 1; => yield 2`},
		{"till", "take", 0, 1, `this.#cash += amount; | this=Till { #cash: 7 } => return`},
		{"doubled", "doubled", 0, 1, `const doubled = (numbers) => numbers.map((n) => n * 2); => return [2, 4]`},
		{"doubled", "", 2, 2, `const doubled = (numbers) => numbers.map((n) => n * 2); => return 4`},
	} {
		t.Run(c.test, func(t *testing.T) {
			trace, err := s.record(t, "> "+c.test, c.function, Options{Call: c.call})
			if err != nil {
				t.Fatal(err)
			}
			expectStory(t, trace, c.want)
			// Its finally block ends in an assignment.
			wantsNote := c.function == "parse"
			if trace.Calls != c.calls || trace.Exit == nil || (len(trace.Notes) > 0) != wantsNote {
				t.Errorf("%d calls, the exit %v and the notes %q", trace.Calls, trace.Exit, trace.Notes)
			}
		})
	}
}

func TestJavaScriptTrouble(t *testing.T) {
	s := openStage(t, copyOf(t, "javascript"), "shop.js")
	long := must(s.record(t, "long", "count", Options{Call: 1, Steps: 20}))
	if !long.Cut || long.Calls != 2 || len(long.Entries) != 20 || long.Exit != nil {
		t.Errorf("a long loop: %+v", long)
	}
	often := must(s.record(t, "often", "keep", Options{Call: 1}))
	if often.Calls != 1000 || len(often.Notes) != 1 || !strings.Contains(often.Notes[0], "not counted") {
		t.Errorf("many calls: %+v", often)
	}
	hung := must(s.record(t, "hangs", "count", Options{Steps: 4, TestTimeout: 2 * time.Second}))
	expectStory(t, hung, "let i = 0; | i=0\nwhile (i !== end) {\ni++; | i=1\nwhile (i !== end) {")
	if !hung.Cut || !strings.Contains(hung.Notes[0], "timed out") {
		t.Errorf("a hang: %+v", hung)
	}
	exited := must(s.record(t, "exits", "total", Options{}))
	if len(exited.Entries) != 2 || !exited.Entries[1].Unfinished || !strings.Contains(exited.Notes[0], "code 3") {
		t.Errorf("an exit: %+v", exited)
	}

	if taken := must(
		s.record(t, "takes", "takeFirst", Options{}),
	); taken.Exit.Value != "<unprintable>" || len(taken.Notes) != 1 ||
		taken.Calls != 2 {
		t.Errorf("a return with a side effect, out of a loop: %+v", taken)
	}

	if drained := must(s.record(t, "drains", "drain", Options{})).Exit.Value; drained != "[]" {
		t.Errorf("an array that a finally block empties is returned as %s", drained)
	}
	tagged := must(s.record(t, "tags", "tag", Options{})).Exit.Value
	if tagged != `[[5, seen: 1], Error("e", seen: 1), Set { 6, seen: 1 }, Map { 7 => 8, seen: 1 }]` {
		t.Errorf("the fields of collections and errors: %s", tagged)
	}

	huge := must(s.record(t, "huge", "keep", Options{})).Exit.Value
	if !strings.HasPrefix(huge, "{ numbers: [0, 1, 2, ") || !strings.Contains(huge, "…xxx") ||
		!strings.HasSuffix(huge, `xend" }`) ||
		utf8.RuneCountInString(huge) > valueLength {
		t.Errorf("a huge value is %s", huge)
	}
	s.expect(
		t,
		"awkward",
		"keep",
		`return value; => return { late: [Getter], proxy: <unprintable>, toString: [Function hang], seen: Map { 1n => Set { NaN } }, self: [Circular] }`,
	)
}

// typeScriptProject runs the project's test with a tool, and links the packages that the runners' own tests use.
func typeScriptProject(t *testing.T, manifest, testModule, cartModule string) string {
	t.Helper()
	folder := copyOf(t, "typescript")
	test := strings.NewReplacer("node:test", testModule, "./cart.ts", cartModule).
		Replace(string(must(os.ReadFile(filepath.Join(folder, "cart.test.ts")))))
	err := os.Mkdir(filepath.Join(folder, "node_modules"), 0o777)
	for name, content := range map[string]string{
		"package.json": manifest, "cart.test.ts": test,
		"tsconfig.json": `{"compilerOptions": {"target": "es2022", "module": "commonjs", "isolatedModules": true, "sourceMap": true, "outDir": "dist", "types": []}}`,
	} {
		err = cmp.Or(err, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o666))
	}
	store := must(
		filepath.Abs(
			must(
				filepath.EvalSymlinks(
					cmp.Or(os.Getenv("BUGMAP_TEST_NODE_MODULES"), "../testrun/testdata/node/node_modules"),
				),
			),
		),
	)
	for _, entry := range must(os.ReadDir(store)) {
		if entry.Name()[0] != '.' {
			err = cmp.Or(
				err,
				os.Symlink(filepath.Join(store, entry.Name()), filepath.Join(folder, "node_modules", entry.Name())),
			)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

// plantSubtraction changes the source by one byte.
func plantSubtraction(t *testing.T, s stage) {
	t.Helper()
	edited := strings.Replace(string(must(s.Original(s.file))), "sum +=", "sum -=", 1)
	if _, err := s.Plant(map[string][]byte{s.file: []byte(edited)}); err != nil {
		t.Fatal(err)
	}
}

const typeScriptTotal = `
	let sum: number = 0; | sum=0
	for (const item of items) { | item={ price: 3 }
	const total = item.price; +1 | sum=3
	for (const item of items) {
	return sum; => return 3`

var typeScriptSubtraction = strings.NewReplacer("sum=3", "sum=-3", "return 3", "return -3").Replace(typeScriptTotal)

func TestTypeScriptUnderEachTool(t *testing.T) {
	for _, c := range []struct{ name, manifest, testModule, cartModule string }{
		{"strip-types", `{"type": "module", "scripts": {"test": "node --experimental-strip-types --test"}}`, "node:test", "./cart.ts"},
		{"tsx", `{"scripts": {"test": "node --import tsx --test cart.test.ts"}}`, "node:test", "./cart.ts"},
		{"ts-jest", `{"jest": {"preset": "ts-jest"}}`, "@jest/globals", "./cart"},
		{"vitest", `{"type": "module", "devDependencies": {"vitest": "*"}}`, "vitest", "./cart.ts"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := openStage(t, typeScriptProject(t, c.manifest, c.testModule, c.cartModule), "cart.ts")
			byLine := must(s.record(t, "sums", "total", Options{Granularity: ByLine}))
			if told := story(byLine); !strings.Contains(told, "const total = item.price; | total=3\n") ||
				byLine.Entries[2].Line != 9 {
				t.Errorf("line by line, it is\n%s", told)
			}
			s.expect(t, "sums", "prices", `const [first] = await items; +1 | first={ price: 4 } => yield 4`)
			if exit := must(s.record(t, "sums", "cheapest", Options{})).Exit; exit == nil ||
				*exit != (Exit{sdk.Returned, "4"}) {
				t.Errorf("an async arrow function ended with %v", exit)
			}
			plantSubtraction(t, s)
			s.expect(t, "sums", "total", typeScriptSubtraction)
		})
	}
}

func TestTypeScriptBuildsAreNeverStale(t *testing.T) {
	built := typeScriptProject(
		t,
		`{"scripts": {"pretest": "tsc --noCheck", "test": "node --test dist/cart.test.js"}}`,
		"node:test",
		"./cart",
	)
	s := openStage(t, built, "cart.ts")
	plantSubtraction(t, s)
	s.expect(t, "sums", "total", typeScriptSubtraction)

	tsc := exec.CommandContext(t.Context(), "node", "node_modules/typescript/bin/tsc", "--noCheck")
	tsc.Dir = built
	if output, err := tsc.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	s = openStage(t, built, "cart.ts", "node", "--test", "dist/cart.test.js")
	s.expect(t, "sums", "total", typeScriptTotal)
	plantSubtraction(t, s)
	if _, err := s.record(t, "sums", "total", Options{}); err == nil ||
		!strings.Contains(err.Error(), "dist/cart.js, which was built before cart.ts") {
		t.Errorf("with no step that builds: %v", err)
	}
}
