package autofl

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bugmap/app/internal/lab/evaluate/tested"
	"bugmap/app/internal/score/spectrum"
	"bugmap/plugins"
)

func TestMain(m *testing.M) {
	plugins.HandOver()
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const failures = `--- shop.CartTest::testShare
java.lang.ArithmeticException: / by zero
	at shop.Cart.share(Cart.java:21)
	at shop.CartTest.testShare(CartTest.java:6)
	at java.lang.reflect.Method.invoke(Method.java:498)
`

func entry(path, text string, line int, isFaulty bool, ochiai float64) map[string]any {
	return map[string]any{
		"src_path": path, "snippet": text, "begin_line": line, "end_line": line + strings.Count(text, "\n") - 1,
		"is_bug": isFaulty, "num_failing_tests": 1, "susp": map[string]any{"ochiai_susp": ochiai},
	}
}

func importBug(t *testing.T, lineEnd string, methods ...map[string]any) ([]tested.Trial, error) {
	t.Helper()
	clone := t.TempDir()
	folder := filepath.Join(clone, "data", "defects4j", "Shop_1")
	must(0, os.MkdirAll(folder, 0o700))
	test := entry("test/shop/CartTest.java", "void testShare() {\n  new Cart().share(0);\n}\n", 5, false, 0)
	for name, content := range map[string][]byte{
		"failing_tests":     []byte(strings.ReplaceAll(failures, "\n", lineEnd)),
		"snippet.json":      must(json.Marshal(methods)),
		"test_snippet.json": must(json.Marshal([]any{test})),
	} {
		must(0, os.WriteFile(filepath.Join(folder, name), content, 0o600))
	}
	host := must(plugins.Open(plugins.Options{CacheDir: filepath.Join(must(os.UserCacheDir()), "bugmap", "plugins")}))
	defer host.Close()
	return Import(t.Context(), clone, host, func(int, int) {})
}

func TestEachMethodIsOneLineWithItsCountsAndItsFrame(t *testing.T) {
	for _, lineEnd := range []string{"\n", "\r\n"} {
		trials := must(importBug(t, lineEnd,
			entry("src/shop/Cart.java", "int total() {\n  return sum;\n}\n", 10, false, 0.5),
			entry("src/shop/Cart.java", "int share(int n) {\n  return total() / n;\n}\n", 20, true, 0.7071),
		))
		if len(trials) != 1 || trials[0].Group != "Shop" || len(trials[0].Lines) != 2 {
			t.Fatalf("%+v", trials)
		}
		total, share := trials[0].Lines[0], trials[0].Lines[1]
		if total.Faulty || total.Counts != (spectrum.Counts{Failing: 1, OfFailing: 1, Passing: 3, OfPassing: 3}) {
			t.Errorf("%+v", total)
		}
		if !share.Faulty || share.Line != 21 || share.Counts.Passing != 1 || share.Features["trace.line"] != 1 ||
			share.Features["names.code_nearby"] == 0 {
			t.Errorf("%+v", share)
		}
	}
}

func TestAMethodOnNoLineIsRefused(t *testing.T) {
	_, err := importBug(t, "\n", entry("Cart.java", "int total() { }\n", 0, false, 1))
	if err == nil || !strings.Contains(err.Error(), "lines 0 to 0") {
		t.Error(err)
	}
}
