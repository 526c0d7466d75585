package web

import (
	"os"
	"path/filepath"
	"testing"

	"bugmap/app/internal/project"
)

func TestTheAppObeysAProjectsRulesOrAnAuditors(t *testing.T) {
	open := func(workspace project.Workspace) *page {
		p := newPage(t, t.TempDir())
		p.workspace = workspace
		p.save("a.py", "# bugmap:ignore never empty\n"+function("mean"))
		p.save("generated.py", function("other"))
		p.save(".bugmap/ignore", "generated.py\n")
		must(t, p.Open(t.Context(), p.folder))
		p.untilPhase("done")
		return p
	}
	if p := open(project.Workspace{}); p.files["generated.py"].State != skipped ||
		p.files["a.py"].Findings[0].Suppression != "never empty" {
		t.Errorf("%+v", p.files)
	}

	auditors := project.Workspace{State: filepath.Join(t.TempDir(), "new"), Disregard: true}
	p := open(auditors)
	finding := p.files["a.py"].Findings[0]
	if p.files["generated.py"].State != scored || finding.Suppression != "" {
		t.Errorf("%+v", p.files)
	}
	_, err := p.Decide(t.Context(), mark("a.py", finding.Fingerprint, project.Bug))
	must(t, err)
	kept, err := auditors.Triage()
	must(t, err)
	if own, _ := os.ReadDir(filepath.Join(p.folder, ".bugmap")); len(kept) != 1 || len(own) != 1 {
		t.Errorf("the auditor has %v, and the project %v", kept, own)
	}
}
