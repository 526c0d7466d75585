package diagnose

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"bugmap/app/internal/project/churn"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score/spectrum"
	"bugmap/app/internal/testrun/fake"
	"bugmap/plugins/sdk"
)

func commitFiles(t *testing.T, folder, subject string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		must(0, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		must(0, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	const script = `git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm "$0"`
	command := exec.Command("sh", "-c", script, subject)
	command.Dir = folder
	if output, err := command.CombinedOutput(); err != nil {
		t.Skipf("needs sh and git: %v: %s", err, output)
	}
}

func TestPastCommitsPartFunctionsThatTheTestsDoNot(t *testing.T) {
	const gap = "\n\n\n\n\n"
	code := strings.ReplaceAll(tenFunctions("old"), "\n\n", gap)
	changed := strings.Replace(code, "old6", "new6", 1)
	for _, test := range []struct {
		name, subject, otherFile string
		isEvidence               bool
	}{
		{"with the failing test's file", "Change it", "test_ten.py", true},
		{"under words of its name", "Round the discounts", "test_other.py", true},
		{"with another test", "Change it", "test_other.py", false},
	} {
		top := t.TempDir()
		commitFiles(t, top, "Start", map[string]string{"shop/ten.py": code})
		for _, subject := range []string{"Describe", "Explain", "Reword"} {
			commitFiles(t, top, subject, map[string]string{"README": subject})
		}
		commitFiles(t, top, test.subject, map[string]string{"shop/ten.py": changed, "shop/" + test.otherFile: "pass\n"})

		runner := &fake.Runner{
			Files: map[string]string{"ten.py": changed, "test_ten.py": "pass\n"},
			Tests: []fake.Test{{
				ID: "test_discount_is_rounded",
				Run: func(map[string]string) sdk.Result {
					lines := sdk.Lines{"ten.py": {8, 38, 50}}
					return sdk.Result{Test: sdk.Test{File: "test_ten.py"}, Outcome: sdk.Failed, Lines: lines}
				},
			}},
		}
		project := runner.Project()
		project.Root = filepath.Join(top, "shop")
		options := optionsFor(runner)
		options.ReadHistory = func(ctx context.Context, notice func(string)) *churn.History {
			return churn.UpTo(ctx, project.Root, "HEAD", nil, notice)
		}
		facts := must(Collect(t.Context(), project, runner, options))
		ranking := Ranking{Facts: facts, Scores: NewScores(facts, spectrum.Ochiai).Latest()}
		first := ranking.Leaders(1)[0]
		if (first.Line == 38) != test.isEvidence || (facts.Past != nil) != test.isEvidence {
			t.Errorf("%s: %v is first, by %+v", test.name, first, facts.Past)
		}
	}
}

func TestATestsNameHasNeitherItsFileNorItsPackage(t *testing.T) {
	for id, want := range map[string]string{
		"tests/test_a.py::TestCart::test_total[a.B]": "::TestCart::test_total[a.B]",
		"example.com/shop/cart TestTotal/no_items":   "TestTotal/no_items",
		"com.example.shop.CartTest#total":            "CartTest#total",
		"tests.test_cart.CartTest.test_total":        "CartTest.test_total",
		"cart adds its items":                        "cart adds its items",
	} {
		test := Test{Test: report.Test{Result: sdk.Result{Test: sdk.Test{ID: id, File: "tests/test_a.py"}}}}
		if got := test.name(); got != want {
			t.Errorf("%s: %q", id, got)
		}
	}
}
