//go:build unix

package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestABugThatFailsNoTestIsNotTimed(t *testing.T) {
	t.Chdir("../../..")
	planted := bug{Language: "python", Project: "examples/python/invoice", File: "invoice.py", Line: 68}
	// With no patch, bugmap exits with 0 if no test failed, and with 1 if it found none that passes.
	for exitCode, refused := range map[string]bool{"0": true, "1": false} {
		n := &bench{folder: t.TempDir()}
		program := filepath.Join(n.folder, "bugmap")
		if err := errors.Join(
			os.Mkdir(n.cache(), 0o700),
			os.WriteFile(program, []byte("#!/bin/sh\necho {}\nexit "+exitCode), 0o700),
		); err != nil {
			t.Fatal(err)
		}
		_, err := n.fix(program, planted, false)
		if (err != nil) != refused || refused && !strings.Contains(err.Error(), "fails no test") {
			t.Errorf("exit code %s: %v", exitCode, err)
		}
	}
}
