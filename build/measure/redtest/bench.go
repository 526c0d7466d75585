package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// bench runs bugmap on one bug after another, each time from the same cache.
type bench struct {
	folder string
	// warm has the files of the cache after the warming up.
	warm map[string]bool
}

// run is what came of one `bugmap fix`. Times are in seconds from its start.
type run struct {
	// shown is when the user first saw a patch that passes all tests, or else when it ended.
	shown, ended float64
	// patches has the diffs of those that pass all tests, the best first.
	patches []string
}

func (n *bench) cache() string { return filepath.Join(n.folder, "cache") }

// All projects take the same place, so that Go's standard library is built only once.
func (n *bench) project() string { return filepath.Join(n.folder, "project") }

func (n *bench) command(program string, b bug, args ...string) *exec.Cmd {
	args = append(args, "--trust", "--format", "json")
	if b.Command != nil {
		args = append(append(args, "--"), b.Command...)
	}
	command := exec.Command(program, args...)
	command.Dir, command.Env = n.project(), append(os.Environ(), "BUGMAP_CACHE="+n.cache())
	return command
}

// warmUp leaves the cache as it is for one who has used bugmap on each project before: with the plugins and the
// dependencies built. Another probe and a longer file keep the bug's own scores and builds out of it.
func (n *bench) warmUp(bugs []bug, programs [2]string) error {
	seen := map[string]bool{}
	for _, b := range bugs {
		for _, program := range programs {
			// The builds of a project serve both programs, whose plugins differ.
			if seen[b.Project] && seen[program+b.Language] {
				continue
			}
			seen[b.Project], seen[program+b.Language] = true, true
			if err := b.layOut(n.project(), "\n"); err != nil {
				return err
			}
			if output, err := n.command(program, b, "scan", "--tests", "--edits", "none", "--probe", "none", "--budget", "1s").
				CombinedOutput(); err != nil {
				return fmt.Errorf("%s on %s: %w\n%s", program, b.name(), err, output)
			}
		}
	}
	n.warm = map[string]bool{}
	return filepath.WalkDir(n.cache(), func(name string, _ fs.DirEntry, err error) error {
		n.warm[name] = true
		return err
	})
}

// forget takes out of the cache what a run has put there, as the next one would find its own edits built.
func (n *bench) forget() error {
	return filepath.WalkDir(n.cache(), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || n.warm[name] {
			return err
		}
		if err := os.RemoveAll(name); err != nil || !entry.IsDir() {
			return err
		}
		return fs.SkipDir
	})
}

func (n *bench) fix(program string, b bug, afterScan bool) (r run, err error) {
	folder := n.project()
	if *firstUse {
		folder += "-new" // bugmap keeps builds by the project's path
	}
	if err := b.layOut(folder, ""); err != nil {
		return r, err
	}
	defer func() { err = errors.Join(err, n.forget()) }()
	if afterScan {
		scan := n.command(program, b, "scan", "--tests")
		scan.Dir = folder
		if output, err := scan.CombinedOutput(); err != nil {
			return r, fmt.Errorf("%s on %s: %w\n%s", program, b.name(), err, output)
		}
	}
	var output, said bytes.Buffer
	command := n.command(program, b, "fix")
	command.Dir, command.Stdout = folder, &output
	messages, err := command.StderrPipe()
	if err != nil {
		return r, err
	}
	started := time.Now()
	if err := command.Start(); err != nil {
		return r, err
	}
	for lines := bufio.NewScanner(messages); lines.Scan(); {
		fmt.Fprintln(&said, lines.Text())
		if strings.HasPrefix(lines.Text(), "bugmap: so far: a patch") {
			r.shown = cmp.Or(r.shown, time.Since(started).Seconds())
		}
	}
	const noPatch = 1
	if err := command.Wait(); err != nil && command.ProcessState.ExitCode() != noPatch {
		return r, fmt.Errorf("%s on %s: %w\n%s", program, b.name(), err, &said)
	}
	r.ended = time.Since(started).Seconds()
	r.shown = cmp.Or(r.shown, r.ended)
	var proposal struct {
		Patches []struct{ Verdict, Diff string }
	}
	err = json.Unmarshal(output.Bytes(), &proposal)
	for _, patch := range proposal.Patches {
		if patch.Verdict == "passes all tests" {
			r.patches = append(r.patches, patch.Diff)
		}
	}
	if err == nil && r.patches == nil && command.ProcessState.Success() {
		return r, fmt.Errorf("%s fails no test; do the tests import another copy of the project?", b.name())
	}
	return r, err
}
