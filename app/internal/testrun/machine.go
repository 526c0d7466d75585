package testrun

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"bugmap/app/internal/testrun/sandbox"
	"bugmap/plugins/sdk"
)

// machine answers the calls of one suite's runner.
type machine struct {
	box    *sandbox.Box
	view   sandbox.View
	folder string
	// ctx and report are those of the job in progress.
	ctx       context.Context
	report    func(sdk.Result)
	processes map[int]*sandbox.Process
	started   int
}

func (m *machine) Read(path string) ([]byte, error)        { return m.box.Read(path) }
func (m *machine) Glob(pattern string) ([]string, error)   { return m.box.Glob(pattern) }
func (m *machine) Write(path string, content []byte) error { return m.box.Write(path, content) }
func (m *machine) Remove(path string) error                { return m.box.Remove(path) }

func (m *machine) Getenv(name string) string {
	if !m.view.SeesAll {
		return ""
	}
	return os.Getenv(name)
}

func (m *machine) Find(program string) string {
	path, err := exec.LookPath(program)
	if err != nil || !m.view.SeesAll || !filepath.IsAbs(path) {
		return ""
	}
	return filepath.ToSlash(path)
}

func (m *machine) Run(command sdk.Command) (sdk.Ending, error) {
	command.Folder = cmp.Or(command.Folder, m.folder)
	command.Seconds = cmp.Or(command.Seconds, 600)
	return m.box.Run(m.ctx, m.view, command)
}

func (m *machine) Start(command sdk.Command) (int, error) {
	command.Folder = cmp.Or(command.Folder, m.folder)
	// It outlives the job that starts it.
	process, err := m.box.Start(context.WithoutCancel(m.ctx), m.view, command)
	if err != nil {
		return 0, err
	}
	m.started++
	m.processes[m.started] = process
	return m.started, nil
}

func (m *machine) process(number int) (*sandbox.Process, error) {
	if process := m.processes[number]; process != nil {
		return process, nil
	}
	return nil, fmt.Errorf("there is no process %d", number)
}

func (m *machine) Send(number int, content []byte) error {
	process, err := m.process(number)
	if err != nil {
		return err
	}
	return process.Send(content)
}

func (m *machine) Receive(number int, seconds float64) ([]byte, sdk.Reception, error) {
	process, err := m.process(number)
	if err != nil {
		return nil, "", err
	}
	const day = 24 * 60 * 60
	return process.Receive(m.ctx, time.Duration(min(seconds, day)*float64(time.Second)))
}

func (m *machine) Stop(number int) (sdk.Ending, error) {
	process, err := m.process(number)
	if err != nil {
		return sdk.Ending{}, err
	}
	delete(m.processes, number)
	return process.Stop(), nil
}

func (m *machine) stopAll() {
	for _, process := range m.processes {
		process.Stop()
	}
	clear(m.processes)
}

func (m *machine) Report(result sdk.Result) {
	if m.report != nil {
		m.report(result)
	}
}
