package exercise

import (
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/source"
)

// contrariesIn gives a statement once for each of its assertions, with that one changed.
func contrariesIn(t *testing.T, name, before, statement, after string) (changed []string) {
	t.Helper()
	file := source.New(name, []byte(before+statement+after))
	plugin := host.ForFile(name)
	text := newTestText(file, plugin.Manifest().Name, must(plugin.Outline(t.Context(), []byte(file.Text))))
	for _, a := range text.assertions() {
		whole := string(source.Splice([]byte(file.Text), a.inversion))
		changed = append(changed, strings.TrimSuffix(strings.TrimPrefix(whole, before), after))
	}
	return changed
}

func TestAssertionsTurnIntoTheirContrariesAndKeepTheirInput(t *testing.T) {
	const other = `(lambda v: v + 1000 if type(v) in (int, float) else v + "~" if type(v) is str else object())`
	for _, language := range []struct {
		name, before, after string
		// Each case is a statement, and then what it becomes.
		cases [][]string
	}{
		{"test_a.py", "def test_a(self):\n    ", "\n", [][]string{
			{`assert f([10, 5], 3) == 12, "a == b"`, `assert f([10, 5], 3) == 11, "a == b"`},
			{`assert ("é, (" == f(1))  # assert 1 == 2`, `assert ("~é, (" == f(1))  # assert 1 == 2`},
			{`assert f(1) == {"a": (1, 2.5)}`, `assert f(1) == {"a": (1, 1.5)}`},
			{`assert f(1) == """a"""`, `assert f(1) == """a~"""`},
			{`assert f(a) == b`, `assert f(a) == ` + other + `(b)`},
			{`assert f(1) == approx(2)`, `assert f(1) == ` + other + `(approx(2))`},
			{`assert f(1) < 3 and g(2) == 0`, `assert f(1) >= 3 and g(2) == 0`, `assert f(1) < 3 and g(2) == 1`},
			{`assert f(1) == 2 or g(2)`, `assert  (not (f(1) == 2 or g(2)))`},
			{`assert is_valid(5)`, `assert  (not (is_valid(5)))`},
			{`self.assertEqual(7, f(3))`, `self.assertEqual(6, f(3))`},
			{`self.assertAlmostEqual(f(3), 1.5, delta=2)`, `self.assertAlmostEqual(f(3), 1002.5, delta=2)`},
			{`self.assertNotEqual(f(3), 1)`, `self.assertEqual(f(3), 1)`},
			{`with pytest.raises(ValueError): f(-1)`, `with pytest.raises(GeneratorExit): f(-1)`},
			{"if f(1) != 2:\n        self.fail()", "if  (not (f(1) != 2)):\n        self.fail()"},
			{`check_equal(f(1), "assert a == 1")`},
		}},
		{"a.test.js", "test('a', () => {\n  ", "\n});\n", [][]string{
			{`assert.deepStrictEqual(f(1), { a: 'x' });`, `assert.deepStrictEqual(f(1), { a: '~x' });`},
			{`assert.equal(f(1), wanted);`, `assert.equal(f(1), Symbol());`},
			{`assert.ok(f(1) > 2);`, `assert.ok(!(f(1) > 2));`},
			{`assert.match(f(1), /a/);`, `assert.doesNotMatch(f(1), /a/);`},
			{`assert.throws(() => f(1), RangeError);`, `assert.throws(() => {}, RangeError);`},
			{`expect(f(1)).toEqual([1, 2]);`, `expect(f(1)).toEqual([1, 1]);`},
			{`expect(f(1)).toBeCloseTo(2);`, `expect(f(1)).not.toBeCloseTo(2);`},
			{`expect(f(1)).not.toBe(2);`, `expect(f(1)).toBe(2);`},
			{`const a = require('a').match(1);`},
		}},
		{"a_test.go", "package a\n\nfunc TestA(t *testing.T) {\n\t", "\n}\n", [][]string{
			{"if got := F([]int{1}); got != want {\n\t\tt.Error(got)\n\t}", "if got := F([]int{1}); !(got != want) {\n\t\tt.Error(got)\n\t}"},
			{`assert.Equal(t, 3, F(1))`, `assert.Equal(t, 2, F(1))`},
			{`require.Equal(t, G(3), F(1))`, `require.NotEqual(t, G(3), F(1))`},
			{"if a > 1 {\n\t\tb++\n\t}"},
		}},
		{"ATest.java", "class ATest {\n  void a() {\n    ", "\n  }\n}\n", [][]string{
			{`assertEquals(new Money(5), f(1));`, `assertEquals(new Money(4), f(1));`},
			{`assertEquals("why", 5, f(1));`, `assertEquals("why", 4, f(1));`},
			{`assertEquals(sum, f(1));`, `assertEquals(sum, new Object());`},
			{`assertTrue(f(1).equals("a"));`, `assertTrue(f(1).equals("~a"));`},
			{`assertFalse(f(1) == 2);`, `assertFalse(!(f(1) == 2));`},
			{`assertThat(f(1)).isEqualTo(2);`, `assertThat(f(1)).isEqualTo(1);`},
			{`assert f(1) == 2 : "why";`, `assert f(1) == 1 : "why";`},
		}},
		{"a_test.cpp", "#define CHECK(c) check(c)\nint main() {\n  ", "\n}\n", [][]string{
			{`CHECK(f(1) == Point{1, 2});`, `CHECK(f(1) == Point{1, 1});`},
			{`assert(f(1) == 'a');`, `assert(f(1) == '~');`},
			{`EXPECT_EQ(f(1), b);`, `EXPECT_NE(f(1), b);`},
			{`if (f(1) != 2) return 1;`, `if (!(f(1) != 2)) return 1;`},
		}},
		{"a.rs", "fn a() {\n    ", "\n}\n", [][]string{
			{`assert_eq!(f(1), Some(255));`, `assert_eq!(f(1), Some(254));`},
			{`assert!(f(1));`, `assert!(!(f(1)));`},
		}},
	} {
		for _, c := range language.cases {
			if got := contrariesIn(t, language.name, language.before, c[0], language.after); !slices.Equal(got, c[1:]) {
				t.Errorf("%s: %s became %q, want %q", language.name, c[0], got, c[1:])
			}
			// A file that ends anywhere must not stop the grading.
			for end := range len(c[0]) {
				contrariesIn(t, language.name, language.before, c[0][:end], "")
			}
		}
	}
}
