package sandbox

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"bugmap/plugins/sdk"
)

// launch is a command with all decided. Paths are as it sees them.
type launch struct {
	kind     Kind
	program  string
	args     []string // with the name that it was called by
	folder   string
	env      []string
	layout   layout
	loopback bool
	store    string
	// connections may be nil.
	connections *Connections
}

// streams are a command's ends of its three pipes.
type streams struct{ in, out, err *os.File }

// tree is a running command with all that it started.
type tree interface {
	// wait returns when all of the tree is gone. An error means that the command never ran.
	wait() (code int, err error)
	kill()
	exceeds(memoryBytes int64) bool
}

func (b *Box) plan(view View, command sdk.Command) (launch, error) {
	if len(command.Args) == 0 || command.Args[0] == "" {
		return launch{}, errors.New("the command is empty")
	}
	for _, pair := range slices.Concat(view.Env, command.Env) {
		if strings.Index(pair, "=") < 1 {
			return launch{}, fmt.Errorf("the variable %q is not NAME=VALUE", pair)
		}
	}
	words := slices.Concat(command.Args, command.Env, view.Env, []string{command.Folder})
	if slices.ContainsFunc(words, func(word string) bool { return strings.ContainsRune(word, 0) }) {
		return launch{}, errors.New("the command has a NUL byte")
	}
	l := launch{
		kind: b.kind, args: command.Args, folder: under(b.Root(), command.Folder), layout: b.layout(view),
		loopback: b.options.Grants.Loopback, store: b.store.folder, connections: view.Connections,
	}
	l.env = b.environment(view, command.Env, l.folder, l.layout.temp)
	host, visible := l.layout.host(l.folder)
	if info, err := os.Stat(host); !visible || err != nil || !info.IsDir() {
		return launch{}, fmt.Errorf("the sandbox has no folder %s to run %s in", l.folder, command.Args[0])
	}
	var err error
	l.program, err = l.findProgram()
	return l, err
}

func (l launch) findProgram() (string, error) {
	name := l.args[0]
	folders := []string{""}
	if filepath.Base(name) == name {
		folders = filepath.SplitList(variable(l.env, "PATH"))
	}
	reason := exec.ErrNotFound
	for _, folder := range folders {
		candidate := under(l.folder, filepath.Join(folder, name))
		if runtime.GOOS == "windows" {
			if found, err := exec.LookPath(candidate); err == nil { // it adds the extension
				return found, nil
			}
			continue
		}
		if host, visible := l.layout.host(candidate); visible && isProgram(host) {
			return candidate, nil
		}
		if isProgram(candidate) {
			reason = fmt.Errorf("%w: the sandbox does not show %s", exec.ErrNotFound, candidate)
		}
	}
	return "", &exec.Error{Name: name, Err: reason}
}

func isProgram(path string) bool {
	_, err := exec.LookPath(path)
	return err == nil
}
