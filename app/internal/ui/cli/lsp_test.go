package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var (
	neovimScript, _ = filepath.Abs("testdata/neovim.lua")
	editorsPage, _  = filepath.Abs("../../../../docs/editors.md")
)

// neovimAsDocumented has the set-up of the manual, and finds a bugmap that reads with the tiny model.
func neovimAsDocumented(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	page, _ := os.ReadFile(editorsPage)
	_, setUp, _ := strings.Cut(string(page), "```lua\n")
	setUp, _, _ = strings.Cut(setUp, "```")
	self, _ := os.Executable()
	own := t.TempDir()
	writeAll(t, map[string]string{filepath.Join(own, "init.lua"): setUp})
	script := fmt.Sprintf(
		"#!/bin/sh\nBUGMAP_TEST_CHILD=1 exec %q \"$@\" --model %q --probe none --guess-time 0\n",
		self,
		tiny,
	)
	if err := os.WriteFile(filepath.Join(own, "bugmap"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	neovim := exec.CommandContext(
		t.Context(),
		"nvim",
		append([]string{"--headless", "-n", "-i", "NONE", "-u", filepath.Join(own, "init.lua")}, args...)...)
	neovim.Env = append(
		os.Environ(),
		"PATH="+own+string(os.PathListSeparator)+os.Getenv("PATH"),
		"XDG_STATE_HOME="+own,
		"XDG_DATA_HOME="+own,
		"NEOVIM_SCRIPT="+neovimScript,
	)
	return neovim
}

func TestNeovimGetsHintsAndAppliesAFix(t *testing.T) {
	const (
		faulty, mended = "def grade(größe): return ['😀é', 'pass'][1] if größe > 50 else 'fail'", "def grade(größe): return ['😀é', 'pass'][1] if größe >= 50 else 'fail'"
		other          = "def smile(self): return '日本語😀'"
		rest           = "\r\n\r\nclass Face:\r\n\t" + other + "  \r\n"
	)
	enterTested(t, map[string]string{"grades.py": "\ufeff" + faulty + rest, "test_grades.py": gradeTests})
	neovim := neovimAsDocumented(t, "grades.py", "-c", "lua vim.schedule(function() dofile(vim.env.NEOVIM_SCRIPT) end)")
	var stderr strings.Builder
	neovim.Stderr = &stderr
	output, err := neovim.Output()
	var seen struct {
		Hints, Blamed, Saved, Chosen []string
		Hover                        string
	}
	if err != nil || json.Unmarshal(output, &seen) != nil {
		t.Fatalf("%v\n%s\n%s", err, output, &stderr)
	}
	t.Logf("%s\n%s", output, &stderr)
	if !slices.Equal(seen.Hints, []string{faulty, other}) ||
		!slices.Equal(seen.Saved, []string{mended, other}) {
		t.Errorf("the hints cover %q, and then %q", seen.Hints, seen.Saved)
	}
	if !slices.Equal(seen.Blamed, []string{faulty}) || !strings.Contains(seen.Hover, "1 of 1 failing tests") {
		t.Errorf("the blame is on %q, as %q", seen.Blamed, seen.Hover)
	}
	if content, _ := os.ReadFile("grades.py"); string(content) != "\ufeff"+mended+rest {
		t.Errorf("the file became %q", content)
	}
}

func TestTheEditorsServerTakesNothingFromItsFolder(t *testing.T) {
	enter(t, map[string]string{"coder": "", "probe": ""})
	for want, args := range map[string][]string{
		"give its full path": {"--model", "coder"}, "full path of the probe": {"--probe", "probe"}, "no --trust": {"--trust"}, "no paths": {"."},
		"folder for --state": {"--state", "notes"},
	} {
		if o := run(t, append([]string{"lsp"}, args...)...); o.exit != exitFailed || !strings.Contains(o.stderr, want) {
			t.Errorf("want %q in %+v", want, o)
		}
	}
}
