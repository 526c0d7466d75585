package cli

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	shopSource = "def total(prices, discount):\n    subtotal = sum(prices)\n    net = subtotal - discount\n    return net\n"
	shopTests  = "from shop import total\ndef test_total():\n    assert total([10, 5], 3) == 12\n"
	shopHidden = "from shop import total\ndef test_hidden():\n    assert total([7], 2) == 5\n    assert total([8, 9], 4) == 13\n    assert total([20], 6) == 14\n"
)

func filesIn(t *testing.T, folder string) string {
	t.Helper()
	var names []string
	check(t, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return strings.Join(names, " ")
}

func TestAHandoutHasWhatTheProjectNeedsAndNoMore(t *testing.T) {
	const dataTest = `import glob, json
def test_cases():
    for name in glob.glob("cases/*.json"):
        prices, discount, net = json.load(open(name))
        assert total(prices, discount) == net
    assert glob.glob("markers/*")
`
	staleHidden := strings.Replace(shopHidden, "[20], 6) == 14", "[20], 7) == 13", 1)
	files := map[string]string{
		"shop.py":        shopSource,
		"test_shop.py":   shopTests + dataTest,
		"test_more.py":   shopHidden,
		"cli.py":         "import shop\nprint(shop.total([1], 0))\n",
		"README.md":      "A shop.\n",
		"LICENSE":        "Free.\n",
		"pyproject.toml": "[project]\nname = 'shop'\n",
		"cases/a.json":   "[[4, 4], 1, 7]",
		"cases/b.json":   "[[4], 0, 4]",
		"markers/here":   "",
		"docs/task.md":   "Read me.\n",
		"docs/old.md~":   "x",

		".npmrc":            "x",
		".envrc":            "x",
		"id_ed25519":        "x",
		"credentials.json":  "{}",
		"local_settings.py": "A = 1\n",
		"answers.txt":       "line 3",
		"deploy.py":         "API_KEY = 'abcdefgh'\n",
		"requirements.txt":  "--index-url https://me:word@example.org/simple\n",
		"test_more.py~":     shopHidden,
		".ipynb_checkpoints/test_more-checkpoint.py": shopHidden,
		"shop.pyc":          "x",
		"all.zip":           "x",
		"test_more (1).py":  staleHidden,
		"test_draft.py":     staleHidden,
		"scratch.py":        staleHidden,
		"notes/README":      staleHidden,
		"first_try.py":      strings.Replace(shopSource, "sum(prices)", "sum(prices, 0)", 1),
		"build/lib/shop.py": shopSource,
	}
	enterTested(t, nil)
	save(t, files)
	check(t, os.Symlink("test_more.py", "linked.py"))
	class := filepath.Join(t.TempDir(), "class")
	o := run(
		t,
		"exercise",
		"make",
		"--trust",
		"--seed",
		"1",
		"--no-fix",
		"--count",
		"1",
		"--hidden",
		"test_more.py",
		"--include",
		"docs",
		"-o",
		class,
	)
	o.want(t, exitDone, "needed by the tests: cases/a.json, cases/b.json and markers/here")
	const want = "ANSWER.txt EXERCISE.md LICENSE README.md cases/a.json cases/b.json cli.py docs/task.md markers/here pyproject.toml shop.py test_shop.py"
	if got := filesIn(t, filepath.Join(class, "handouts/student-01")); got != want {
		t.Errorf("handed out %s\n%s", got, o.stderr)
	}
	list := readText(t, class, "contents.txt")
	for name := range files {
		if !strings.Contains(list, "    "+name+"\n") || !strings.Contains(o.stderr, name) {
			t.Errorf("%s is not listed in\n%s\n%s", name, list, o.stderr)
		}
	}
}

func TestTheCasesOfHiddenTestsAreNotHandedOut(t *testing.T) {
	const hidden = `from shop import total
from cases import ROWS
from carts import large_cart
def test_hidden():
    for prices, discount, net in ROWS:
        assert total(prices, discount) == net
    assert total(large_cart(), 1) == 89
`
	enterTested(t, nil)
	save(t, map[string]string{
		"shop.py":            shopSource,
		"conftest.py":        "",
		"tests/test_more.py": hidden,
		"tests/cases.py":     "ROWS = [([7], 2, 5), ([8, 9], 4, 13)]\n",
		"tests/carts.py":     "def small_cart():\n    return [1, 2]\ndef large_cart():\n    return [40, 50]\n",
		"tests/test_shop.py": "from carts import small_cart\n" + shopTests + "    assert total(small_cart(), 1) == 2\n",
	})
	class := filepath.Join(t.TempDir(), "class")
	o := run(
		t,
		"exercise",
		"make",
		"--trust",
		"--no-fix",
		"--count",
		"1",
		"--hidden",
		"tests/test_more.py",
		"-o",
		class,
	)
	o.want(t, exitDone, "used only by the hidden tests: tests/cases.py\n")
	const want = "ANSWER.txt EXERCISE.md conftest.py shop.py tests/carts.py tests/test_shop.py"
	if got := filesIn(t, filepath.Join(class, "handouts/student-01")); got != want {
		t.Errorf("handed out %s\n%s", got, o.stderr)
	}
}

func TestAHandoutThatCannotRunIsNotMade(t *testing.T) {
	reading := func(name string) string { return shopTests + fmt.Sprintf("    assert open(%q).read()\n", name) }
	enterTested(t, nil)
	save(
		t,
		map[string]string{
			"shop.py":        shopSource,
			"test_more.py":   shopHidden,
			"server.key":     "x",
			"made/table.csv": "x",
			".gitignore":     "made/\n",
		},
	)
	git(t, "init")
	makeWith := func(tests string, args ...string) (outcome, string) {
		save(t, map[string]string{"test_shop.py": tests})
		class := filepath.Join(t.TempDir(), "class")
		common := []string{
			"exercise",
			"make",
			"--trust",
			"--no-fix",
			"--count",
			"1",
			"--hidden",
			"test_more.py",
			"-o",
			class,
		}
		return run(t, append(common, args...)...), class
	}
	for name, want := range map[string]string{
		"server.key":     `need server.key (may hold a key or a password): if students may have that, add --include "server.key"`,
		"made/table.csv": `need made (ignored by git)`,
		"test_more.py":   "do not run without test_more.py, which is hidden",
	} {
		o, _ := makeWith(reading(name))
		o.want(t, exitFailed, want)
	}
	for pattern, name := range map[string]string{"server.key": "server.key", "made": "made/table.csv"} {
		o, class := makeWith(reading(name), "--include", pattern)
		if o.exit != exitDone || readText(t, class, "handouts/student-01", name) != "x" {
			t.Errorf("%+v", o)
		}
	}
}
