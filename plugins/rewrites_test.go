package plugins_test

import (
	"strings"
	"testing"
)

// namesIn gives the names of a text's functions, and then "error" if it does not parse.
func namesIn(t *testing.T, file, text string) string {
	outline := must(builtin.ForFile(file).Outline(t.Context(), []byte(text)))
	var names []string
	for _, function := range outline.Functions {
		names = append(names, strings.TrimPrefix(function.Owner+"."+function.Name, "."))
	}
	if len(outline.Errors) > 0 {
		names = append(names, "error")
	}
	return strings.Join(names, " ")
}

func TestValidCodeThatAGrammarRejectsIsOutlined(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"a.go", "package p\nfunc P(x int) *int { return new(x + 1) }\n", "P"},
		{"a.go", "package p\nfunc (s S) Map[T any](f func() T) T { return f() }\n", "S.Map"},
		{"a.py", "class Box[T = int]:\n    def get[U = str](self): return 1\n", "Box.get"},
		{"a.py", "lazy import json\nlazy from os import path\ndef f(): return 1\n", "f"},
		{"a.py", "class A:\n    def f(s):\n        x = (s.a +\n    s.b)\n        return x\n    def g(s): return 1\n", "A.f A.g"},
		{"A.java", "class A { int f(S s) { return switch (s) { case S.Sq(int a) -> a; }; } }", "A.f"},
		{"A.java", "class A { int f(S s) { return switch (s) { case final B b -> 1; case C _, D _ -> 0; }; } }", "A.f"},
		{"A.java", "import module java.base;\nclass A {\n  A(int x) {\n    check(x);\n    super(x);\n  }\n}", "A.A"},
		{"A.java", "class A { int f(Object @Nullable ... s) { return 1; } }", "A.f"},
		{"a.rs", "fn f(raw: &str) { g(&raw); g(&raw[1..]); let p = &raw const X; }", "f"},
		{"a.rs", "unsafe extern \"C\" {\n  pub safe fn abs(x: i32) -> i32;\n}\nfn f() {}", "f"},
		{"a.ts", "function f(using: string) {\n  if (using) g(using, 1);\n  for (using q of r) q.go();\n}", "f"},
		{"a.ts", "export type * from './t';\ninterface A<in out T> { a: T }\nfunction f() {}", "f"},
		{"a.ts", "export { d } from './d' with { type: 'json' };\nclass A { static accessor m = 1; f() {} }", "A.f"},
		{"a.ts", "function f() { return sql<Row[]>`select`; }\nconst m = load<typeof import('./m')>();", "f"},
		{"a.tsx", "function A() { return <p>Q & A <a href=\"?a=1&b=2\">R&D</a></p>; }", "A"},
		{"a.cpp", "export module m;\nimport std;\nexport namespace geo {\nint f(Opt o = {}) { return 1; }\n}", "f"},
		{"a.h", "class MY_API A : public B {\n public:\n  A() : n(0) {}\n  int f() NO_THROW { return n; }\n};", "A.A A.f"},
		{"a.h", "class MY_API A {\n  int f() { return 1; }\n};", "A.f"},
		{"a.h", "class A {\n  Q_OBJECT\n\npublic:\n  explicit A();\nsignals:\n  void done();\npublic slots:\n  void f() { emit done(); }\n};", "A.f"},
		{"a.h", "struct A {\n  int n GUARDED_BY(lock);\n  int f() { return *new int*[n]; }\n};", "A.f"},
		{"a.c", "#include <a.h> // why\nstatic DWORD WINAPI f(void) { return 1; }\n", "f"},
		{"a.c", "void f(void) {\n  list_for_each(p, all) {\n    use(owner(p, struct item, link));\n  }\n}\n", "f"},
		{"a.c", "static int __init f(char __user *p, _In_ int n) { switch (n) { case 1 ... 5: va_arg(ap, char *); } }\n", "f"},
		{"a.c", "#if 0\nint old(void) {\n#else\nint now(void) {\n#endif\n  return 1;\n}\n", "now"},
		{"a.c", "int WINAPI f(void);\n#if A\nint a(void) { puts(\"1) go\"); }\n#else\nint b(void) { }\n#endif\n", "a b"},
		{"a.cpp", "template class A<int>;\nint f(A* a, int A::*p) { typeid(int); return a->*p; }\n", "f"},
		{"a.py", "class A:\n    def f(s):\n        return g(h(1) +\n    2)\n", "A.f"},
		{"a.rs", "fn f() { str![a]; }", "f"},
		{"a.ts", "interface A {\n  a: string\n  <T>(x: T): T\n}\nfunction f() {}", "f"},
		{"a.c", "#define M(a) \\\n  /* why */ \\\n  do { a; } while (0)\nint f(void) { return 1; }\n", "f"},
		{"a.c", "int f(int n) {\n#ifdef A\n  if (n > 1) {\n#else\n  if (n) {\n#endif\n    n++;\n  }\n  return n;\n}\nint g(void) { return 1; }\n", "f g"},
	} {
		if got := namesIn(t, c.file, c.text); got != c.want {
			t.Errorf("got %q, want %q, for\n%s", got, c.want, c.text)
		}
	}
}

func TestARewriteHidesNoRealError(t *testing.T) {
	for file, text := range map[string]string{
		"b.c":   "void f(int n) { CHECK(n + ); }\n",
		"c.c":   "int f(void) { return open(p, O_RDONLY O_CLOEXEC); }\n",
		"d.c":   "void f(void) {\n  int a = MAX_SIZE\n  g(a);\n}\n",
		"a.ts":  "const c = a |& b;",
		"a.go":  "package p\nfunc P(x int) *int { return new(x + ) }\n",
		"a.py":  "def f(a):\n    return (a +\n",
		"a.c":   "static DWORD WINAPI f(void) { return MAX_SIZE + ; }\n",
		"a.tsx": "function f(a) { return a & ; }",
	} {
		if got := namesIn(t, file, text); !strings.HasSuffix(got, "error") {
			t.Errorf("got %q for\n%s", got, text)
		}
	}
}

func TestAWrappedLambdaHasTheNameThatItIsGiven(t *testing.T) {
	const lambda = "(x) => {\n  a(x);\n  b(x);\n}"
	for text, want := range map[string]string{
		"const load = withAuth(" + lambda + ");":              "load",
		"const Row = React.memo(forwardRef(" + lambda + "));": "Row",
		"const load = (" + lambda + ") satisfies Load;":       "load",
		"const names = rows.map(" + lambda + ");":             "",
		"const rows = repeat(3, " + lambda + ");":             "",
		"const { a } = useMemo(" + lambda + ");":              "",
		"const result = (" + lambda + ")();":                  "",
		"const load = withAuth((x) => x);":                    "",
	} {
		if got := namesIn(t, "a.ts", text); got != want {
			t.Errorf("got %q, want %q, for\n%s", got, want, text)
		}
	}
}
