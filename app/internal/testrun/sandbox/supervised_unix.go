//go:build unix

package sandbox

import (
	"encoding/gob"
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"

	"bugmap/internal/child"
)

// jobSpec tells a supervisor what to run.
type jobSpec struct {
	Program, Folder string
	Args, Env       []string
	// Landlock confines the command to the paths, and off the network unless Network is set.
	Landlock, Network  bool
	Readable, Writable []string
}

func (l launch) jobSpec() jobSpec {
	job := jobSpec{
		Program:  l.program,
		Folder:   l.folder,
		Args:     l.args,
		Env:      l.env,
		Landlock: l.kind == Landlock,
		Network:  l.loopback,
	}
	for _, place := range l.layout.areas {
		if place.writable {
			job.Writable = append(job.Writable, place.host)
		} else {
			job.Readable = append(job.Readable, place.host)
		}
	}
	if l.kind == Seatbelt {
		job.Program = seatbeltProgram
		job.Args = append(
			[]string{seatbeltProgram, "-p", seatbeltProfile(job.Readable, job.Writable, l.loopback), l.program},
			l.args[1:]...)
	}
	return job
}

// supervised is a command under a supervisor, which ends the tree when the lifeline closes: by kill, or because
// bugmap died.
type supervised struct {
	supervisor         *exec.Cmd
	lifeline, failures *os.File
}

func startSupervised(job jobSpec, pipes streams) (tree, error) {
	supervisor, err := helper(supervisorFlag)
	if err != nil {
		return nil, err
	}
	specReader, lifeline, specErr := os.Pipe()
	failures, toFailures, failuresErr := os.Pipe()
	defer closeAll(specReader, toFailures)
	supervisor.Stdin = pipes.in
	supervisor.Stdout = pipes.out
	supervisor.Stderr = pipes.err
	supervisor.ExtraFiles = child.Only(specReader, toFailures)
	if err = errors.Join(specErr, failuresErr); err == nil {
		err = supervisor.Start()
	}
	if err != nil {
		closeAll(lifeline, failures)
		return nil, err
	}
	specReader.Close()
	_ = gob.NewEncoder(lifeline).Encode(job) // fails only if the supervisor has died, which wait shows
	return &supervised{supervisor, lifeline, failures}, nil
}

func (s *supervised) wait() (int, error) {
	defer closeAll(s.lifeline, s.failures)
	failure, _ := io.ReadAll(s.failures)
	if err := s.supervisor.Wait(); s.supervisor.ProcessState == nil {
		return codeNotStarted, err
	}
	if len(failure) > 0 {
		return codeNotStarted, errors.New(string(failure))
	}
	return exitCode(s.supervisor.ProcessState.Sys().(syscall.WaitStatus)), nil
}

func (s *supervised) kill() { s.lifeline.Close() }

func (s *supervised) exceeds(memoryBytes int64) bool {
	return treeExceeds(s.supervisor.Process.Pid, memoryBytes)
}
