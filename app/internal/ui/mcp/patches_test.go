package mcp

import (
	"strings"
	"testing"

	"bugmap/app/internal/core"
)

func TestAProposedDiffHasTheFilesOwnLineEnds(t *testing.T) {
	p := newPatch(core.Patch{Path: "a.py", Before: []byte("a = 1\r\n"), After: []byte("a = 2\r\n")})
	if !strings.HasSuffix(p.Diff, "-a = 1\r\n+a = 2\r\n") || p.Note != "" {
		t.Errorf("%+v", p)
	}
	if p := newPatch(core.Patch{Path: "a.py", Before: []byte("a = '\xe9'\n"), After: []byte("a = 2\n")}); p.Note == "" {
		t.Errorf("a diff that JSON cannot hold has no note: %+v", p)
	}
}
