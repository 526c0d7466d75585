package testrun

import (
	"errors"
	"testing"

	"bugmap/app/internal/testrun/sandbox"
)

func TestAHarnessDemandsConsent(t *testing.T) {
	p := must(Survey(t.Context(), newProject(t, map[string]string{"a.py": "a = 1\n"})))
	p.Command = []string{"go", "version"}
	suites := must(Detect(t.Context(), host, p, func(message string) { t.Error(message) }))
	open := func(consent Consent) (*Harness, error) {
		return Open(
			t.Context(),
			p,
			suites,
			Authorization{consent, sandbox.Options{Kind: sandbox.None, Cache: t.TempDir()}},
		)
	}
	for _, consent := range []Consent{{}, Consent{}.AndEditsWithoutSandbox()} {
		if _, err := open(consent); !errors.Is(err, ErrNotTrusted) {
			t.Errorf("%+v gives %v", consent, err)
		}
	}
	for consent, want := range map[Consent]error{Trusted(): ErrNoEdits, Trusted().AndEditsWithoutSandbox(): nil} {
		harness := must(open(consent))
		if err := harness.Edit(map[string][]byte{"a.py": nil}); !errors.Is(err, want) {
			t.Errorf("%+v gives %v", consent, err)
		}
		must(0, harness.Close())
	}
}
