package like

import (
	"os"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/source"
	"bugmap/plugins"
)

func TestMain(m *testing.M) {
	plugins.HandOver()
	os.Exit(m.Run())
}

func fileOf(path, text string) *source.File { return source.New(path, []byte(text)) }

func examplesOf(t *testing.T, before, after string) []Example {
	t.Helper()
	host, err := plugins.Open(plugins.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer host.Close()
	fix, err := OfFix(t.Context(), host, fileOf("a.py", before), fileOf("a.py", after))
	if err != nil {
		t.Fatal(err)
	}
	return fix.Examples
}

const buggy = "def first(items):\n    count = len(items)\n    for i in range(1, count):\n        show(items[i])\n"

func TestTheUnfixedCopyIsFoundAndTheFixedOneIsNot(t *testing.T) {
	fixed := strings.Replace(buggy, "range(1,", "range(0,", 1)
	renamed := strings.NewReplacer("first", "second", "items", "rows").Replace(buggy)
	files := []*source.File{
		fileOf("a.py", fixed),
		fileOf("copy.py", fixed),
		fileOf("renamed.py", renamed),
		fileOf("other.py", "import os\nprint(os.name)\n"),
	}
	found := Find(files, examplesOf(t, buggy, fixed))
	if found[0].Path != "renamed.py" || found[0].Line != 3 ||
		found[0].Preview != "the same change would make it `for i in range(0, count):`" {
		t.Errorf("%+v", found)
	}
	for _, place := range found {
		if place.Path == "a.py" || place.Path == "other.py" || place.Path == "copy.py" {
			t.Errorf("%+v is listed", place)
		}
	}
}

func TestAPreviewIsGivenOnlyWhereTheChangeFits(t *testing.T) {
	for _, c := range []struct{ before, after, line, want string }{
		{"x = a < b", "x = a <= b", "if p < b:", "the same change would make it `if p <= b:`"},
		{"x = f(a)", "x = f(a, strict=True)", "    y = f(b)", "the same change would make it `y = f(b, strict=True)`"},
		{"x = open(path)", "x = open(path, 'rb')", "def load(path):", ""},
		{"from a import b\nfrom c import d", "from a import b, e\nfrom c import d", "from f import g", ""},
		{"if ok(value):", "if ok(value) or value.empty:", "if ok(val):", "the same change would make it `if ok(val) or val.empty:`"},
		{"def f(acc=[]):", "def f(acc=None):\n    acc = acc or []", "def g(stack=[]):", "the same change would make it `def g(stack=None): ↵ stack = stack or []`"},
		{"limit = 3\nx = a + 1", "limit = 3\nx = a + limit", "y = b + 1", ""},
		{"x = a, RULE", "x = a, rule", "y = ('RULE')", ""},
		{"x = a, RULE", "x = a, rule", "y = f(RULE)", "the same change would make it `y = f(rule)`"},
		{"x = f'{a} {b}'", "x = f'{a} b'", "y = f'{b}: no'", ""},
		{"x = ok", "x = not ok", "y = ok", "the same change would make it `y = not ok`"},
		{"x = a + 1", "x = a", "y = f(a + 1)", "the same change would make it `y = f(a)`"},
		{"use(a)", "if a is None:\n    return\nuse(a)", "keep(a)", "the same change would put `if a is None: ↵ return` before it"},
		{"use(a)", "if a is None:\n    return\nuse(a)", "use(b)", "the same change would put `if b is None: ↵ return` before it"},
		{"use(a)", "if a is None:\n    return\nuse(a)", "use(1, b)", "the fix put `if a is None: ↵ return` before such a line"},
		{"return f()", "x = f()\nlog(x)\nreturn x", "return f()", "the same change would make it `x = f() ↵ log(x) ↵ return x`"},
		{"x = a > n", "x = a >= n", "y = b >= m", ""},
		{"x = ok", "x = not ok", "y = not ok", ""},
		{"x = a + 1", "x = a + 2", "y = b - 3", ""},
		{"x = a + 1", "x = a + 2", "y = [1, 1]", ""},
	} {
		examples := examplesOf(t, c.before+"\n", c.after+"\n")
		if got := examples[0].preview(fileOf("b.py", c.line), 1); got != c.want {
			t.Errorf("%q to %q in %q: %q", c.before, c.after, c.line, got)
		}
	}
}

func TestCommentsAndSpacesAreNoFix(t *testing.T) {
	if examples := examplesOf(t, "x = f(a,b)  # old\n", "# new\nx = f(a, b)\n"); len(examples) != 0 {
		t.Errorf("%+v", examples)
	}
}

func TestAnExampleFollowsItsLine(t *testing.T) {
	fixed := strings.Replace(buggy, "range(1,", "range(0,", 1)
	fix := Fix{Examples: examplesOf(t, buggy, fixed)}
	fix.Follow(fileOf("a.py", buggy), fileOf("a.py", fixed), fileOf("a.py", "import os\n\n"+fixed+"more()\n"))
	if e := fix.Examples[0]; e.Path != "a.py" || e.First != 5 || e.Last != 5 {
		t.Errorf("%+v", e)
	}
}

// filler makes the tokens of a small test file rare.
var filler = fileOf("filler.py", strings.Repeat("pass\n", 50))

func linesFound(text string, examples []Example) (lines []int) {
	for _, place := range Find([]*source.File{fileOf("a.py", text), filler}, examples) {
		lines = append(lines, place.Line)
	}
	slices.Sort(lines)
	return lines
}

func TestAFaultWhoseFixIsNotAppliedIsFoundItself(t *testing.T) {
	fixed := strings.Replace(buggy, "range(1,", "range(0,", 1)
	fix := Fix{Examples: examplesOf(t, buggy, fixed)}
	fix.Follow(fileOf("a.py", buggy), fileOf("a.py", fixed), fileOf("a.py", buggy))
	if lines := linesFound(buggy, fix.Examples); !slices.Equal(lines, []int{3}) {
		t.Error(lines)
	}
}

func TestTwinsOnTheNextLinesAreAllFound(t *testing.T) {
	const size = "def size(opts):\n    width = int(opts.get('width'))\n    height = int(opts.get('height'))\n" +
		"    depth = int(opts.get('depth'))\n    return width, height, depth\n"
	fixed := strings.Replace(size, "int(", "float(", 1)
	if lines := linesFound(fixed, examplesOf(t, size, fixed)); !slices.Equal(lines, []int{3, 4}) {
		t.Error(lines)
	}
}

func TestAGuardIsNotOfferedWhereItStandsAlready(t *testing.T) {
	const (
		head  = "def mean(items):\n"
		guard = "    if not items:\n        return 0\n"
		total = "    total = sum(items)\n"
		mean  = "    return total / len(items)\n"
	)
	examples := examplesOf(t, head+total+mean, head+total+guard+mean)
	examples[0].Path = "elsewhere.py"
	for text, want := range map[string]bool{
		head + total + mean:         true,
		head + guard + total + mean: false,
		head + guard + "    items = valid(items)\n" + total + mean: true,
	} {
		if lines := linesFound(text, examples); slices.Contains(lines, strings.Count(text, "\n")) != want {
			t.Errorf("%v in\n%s", lines, text)
		}
	}
}

func TestCodeThatHasTheFixAroundItIsNotListed(t *testing.T) {
	const (
		plain   = "def read(text):\n    found = json.loads(text)\n    return found\n"
		wrapped = "def read(text):\n    if isinstance(text, str):\n        found = json.loads(text)\n" +
			"    else:\n        found = text\n    return found\n"
	)
	examples := examplesOf(t, plain, wrapped)
	examples[0].Path = "elsewhere.py"
	if lines := linesFound(plain, examples); !slices.Equal(lines, []int{2}) {
		t.Error(lines)
	}
	if lines := linesFound(wrapped, examples); slices.Contains(lines, 3) {
		t.Error(lines)
	}
}
