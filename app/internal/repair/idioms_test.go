package repair

import (
	"regexp"
	"strings"
	"testing"

	"bugmap/plugins"
)

// An idiom is a pair of regular expressions in a manifest, where a slip is easy to miss.
func TestEachBuiltInIdiomMakesItsFix(t *testing.T) {
	script := []string{
		"a || 3 ⇒ a ?? 3",
		"if (a.b) { ⇒ if (a.b !== undefined) {",
		"x = {} ⇒ x = Object.create(null)",
		"  f(a); ⇒   return f(a);",
		"x = f(a) ⇒ x = await f(a)",
		"a.sort() ⇒ a.sort((a, b) => a - b)",
		"a.b ⇒ a?.b",
		"a.reduce((x, y) => x + y) ⇒ a.reduce((x, y) => x + y, 0)",
		"return; ⇒ continue;",
		"a.replace(/b/, c) ⇒ a.replace(/b/g, c)",
		"import a from './b' ⇒ import a from './b.js'",
		"for (const a in b) ⇒ for (const a of b)",
		"(a) => { a * 2; } ⇒ (a) => a * 2",
		"if (a.b = 1) ⇒ if (a.b === 1)",
		"if (a.indexOf(b)) ⇒ if (a.includes(b))",
		"return a.sort(f) ⇒ return [...a].sort(f)",
		"  a.trim(); ⇒   a = a.trim();",
		"return a.b; ⇒ return a.b();",
		"f(a) ⇒ f(this.a)",
		"if (a); { ⇒ if (a) {",
		"case 1:\n  a = 1;\n case 2: ⇒ case 1:\n  a = 1;\n  break;\n case 2:",
	}
	host, err := plugins.Open(plugins.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer host.Close()
	for file, examples := range map[string][]string{
		"a.js": script, "a.ts": script, "a.tsx": script,
		"a.py": {
			"if a.b: ⇒ if a.b is not None:", "if not a: ⇒ if a is None:", "x = a ⇒ x = a.copy()",
			"for a in b.c(): ⇒ for a in list(b.c()):", "a['k'] ⇒ a.get('k')", "a.pop(k) ⇒ a.pop(k, None)",
			"a.split('=') ⇒ a.split('=', 1)", `open(f(a)) ⇒ open(f(a), encoding="utf-8")`, "  f(a) ⇒   return f(a)",
			"if a.b: ⇒ if a.b():", "a is 1 ⇒ a == 1", "x = f(a) ⇒ x = await f(a)",
			"def f(a=[]):\n    g() ⇒ def f(a=None):\n    if a is None:\n        a = []\n    g()",
			"@lru_cache(8)\ndef f(): ⇒ def f():", `a[0].lower() ⇒ (a[0] or "").lower()`, "a[b] = c, ⇒ a[b] = c",
			"del a.b[c] ⇒ a.b.pop(c, None)", "if type(a) == B: ⇒ if isinstance(a, B):", "return KeyError(a) ⇒ raise KeyError(a)",
			"  a.NoFunds(b) ⇒   raise a.NoFunds(b)",
			"if a is not None: ⇒ if a:", "if a.b is None: ⇒ if not a.b:", "for a in b: ⇒ for a in b.values():",
			"f('%s' % a) ⇒ f('%s' % (a,))", "a.b == 'AS' ⇒ a.b.upper() == 'AS'", "  a.strip() ⇒   a = a.strip()",
			`f(a.b.c) ⇒ f(getattr(a.b, "c", None))`, "f(a) ⇒ f(self.a)", "  a = a ⇒   self.a = a",
			"return len(a) // b ⇒ return (len(a) + b - 1) // b",
			"a = 0\n for b in c:\n  if b > a: ⇒ a = float(\"-inf\")\n for b in c:\n  if b > a:",
			"a + b.c ⇒ a + str(b.c)",
			"','.join(a) ⇒ ','.join(map(str, a))",
			"  return a.append(b) ⇒   a.append(b)\n  return a",
			"  a = a.append(b) ⇒   a.append(b)",
			"a = b.sort() ⇒ a = sorted(b)",
			"a = b.sort(key=c) ⇒ a = sorted(b, key=c)",
			"sorted(f(a)) ⇒ sorted(f(a), reverse=True)",
			"for a, b in c: ⇒ for a, b in c.items():",
			"for a, b in c: ⇒ for a, b in enumerate(c):",
			"for a in len(b): ⇒ for a in range(len(b)):",
			"a[b] += 1 ⇒ a[b] = a.get(b, 0) + 1",
			"a[b].append(c) ⇒ a.setdefault(b, []).append(c)",
			"  a += 1 ⇒   global a\n  a += 1",
			"  a += 1 ⇒   nonlocal a\n  a += 1",
			"def f():\n  for b in c:\n    a += b\n ⇒ def f():\n  for b in c:\n    a += b\n  return a\n",
			"def f():\n  a = []\n  g(a)\n ⇒ def f():\n  a = []\n  g(a)\n  return a\n",
			"if a == 'b' or 'c': ⇒ if a in ('b', 'c'):",
			`def __init__(self):
  """A."""
  f() ⇒ def __init__(self):
  """A."""
  super().__init__()
  f()`,
			"[[0] * a] * b ⇒ [[0] * a for _ in range(b)]",
		},
		"A.java": {
			"return a; ⇒ return new ArrayList<>(a);", `a == "b" ⇒ a.equals("b")`, "a != b.c() ⇒ !a.equals(b.c())",
			"a.equals(b) ⇒ a.equalsIgnoreCase(b)", "  a = a; ⇒   this.a = a;", "  f(a); ⇒   return f(a);",
			`(a.equals("b")) ⇒ ("b".equals(a))`, "return; ⇒ continue;", "  a.trim(); ⇒   a = a.trim();",
			"return a / 2; ⇒ return (a + 2 - 1) / 2;",
			"if (a); { ⇒ if (a) {",
			"case 1:\n  a = 1;\n case 2: ⇒ case 1:\n  a = 1;\n  break;\n case 2:",
			"return a / b; ⇒ return (double) a / b;",
			"  int a = 1; ⇒   a = 1;",
			"a.get(b) + 1 ⇒ a.getOrDefault(b, 0) + 1",
		},
		"a.go": {
			`strings.Split(a, "=") ⇒ strings.SplitN(a, "=", 2)`, "\tf.Close() ⇒ \tdefer f.Close()",
			"\ta, b := f() ⇒ \ta, b = f()", "\ta = f() ⇒ \ta := f()", `Errorf("%q: %v", a, b) ⇒ Errorf("%q: %w", a, b)`,
			"make([]int, 0, n) ⇒ make([]int, n)", "make([]int, len(a)) ⇒ make([]int, 0, len(a))", "return nil ⇒ continue",
			"return a, nil ⇒ return a, err", "n := a / b ⇒ n := (a + b - 1) / b",
			"func (a A) f() {\n\ta.n++ ⇒ func (a *A) f() {\n\ta.n++",
			"for _, a := range b {\n\ta.n -= 1 ⇒ for aIndex := range b {\n\ta := &b[aIndex]\n\ta.n -= 1",
			"for a := range b { ⇒ for _, a := range b {",
			"\tvar a map[int]bool ⇒ \ta := map[int]bool{}",
		},
	} {
		idioms := host.ForFile(file).Manifest().Templates.Idioms
		if len(idioms) != len(examples) {
			t.Fatalf("%s has %d idioms and %d examples", file, len(idioms), len(examples))
		}
		for i, example := range examples {
			before, want, _ := strings.Cut(example, " ⇒ ")
			if got := regexp.MustCompile(idioms[i].Find).ReplaceAllString(before, idioms[i].Replace); got != want {
				t.Errorf("in %s, %q gives %q and not %q", file, before, got, want)
			}
		}
	}
}
