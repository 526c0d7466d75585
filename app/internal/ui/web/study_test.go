package web

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestAStudyIsReadFromItsLogAndFromNoOtherFile(t *testing.T) {
	const log = `{"version":1,"study":{"attempts":1,"localizer":"spectrum"}}` + "\n" +
		`{"version":1,"task":{"writer":"<coder>","id":"mean","left_out":"no test fails"}}` + "\n"
	p := newPage(t, t.TempDir())
	for name, content := range map[string]string{"study.JSONL": log, "study.txt": log, "bugs.jsonl": `{"id": "mean"}` + "\n", "folder.jsonl/a": ""} {
		p.save(name, content)
	}
	path := filepath.Join(p.folder, "study.JSONL")
	report, err := p.Study(t.Context(), `"`+path+`"`)
	must(t, err)
	if report.Path != path || !strings.Contains(report.Page, "&lt;coder&gt;") {
		t.Errorf("%+v", report)
	}
	for name, want := range map[string]string{"study.txt": "ends in .jsonl", "folder.jsonl": "ends in .jsonl", "bugs.jsonl": "line 1", "none.jsonl": "cannot open"} {
		_, err := p.Study(t.Context(), filepath.Join(p.folder, name))
		wantError(t, err, want)
	}
}
