package web

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/shlex"

	"bugmap/internal/child"
)

// Place is a line of a file in the open project.
type Place struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

// Edit opens a place with the editor command of the user's settings.
func (a *App) Edit(_ context.Context, place Place) error {
	e, err := a.entryAt(place.Path)
	if err != nil {
		return err
	}
	template := locked(a, func() string { return a.settings.Editor })
	command, err := editorCommand(template, filepath.Join(e.location.Root, e.location.Name), max(place.Line, 1))
	if err != nil {
		return err
	}
	command.Dir, _ = os.UserHomeDir() // anywhere but in the project, whose files an editor may obey
	if err := command.Start(); err != nil {
		return fmt.Errorf("cannot start the editor: %w", err)
	}
	go func() {
		if err := command.Wait(); err != nil {
			a.Notify(
				fmt.Sprintf("The editor failed on %s, at %s: %v", place.Path, time.Now().Format(time.TimeOnly), err),
			)
		}
	}()
	return nil
}

// editorCommand splits the template before it fills it in, so a file's name is never more than part of one argument.
func editorCommand(template, file string, line int) (*exec.Cmd, error) {
	words, err := shlex.Split(template)
	if err != nil {
		return nil, fmt.Errorf("the editor command cannot be read: %w", err)
	}
	if slices.IndexFunc(words, func(word string) bool { return strings.Contains(word, "{file}") }) < 1 {
		return nil, errors.New("the editor command needs a program and then {file}, as in: code --goto {file}:{line}")
	}
	fill := strings.NewReplacer("{file}", file, "{line}", strconv.Itoa(line))
	for i := range words {
		words[i] = fill.Replace(words[i])
	}
	command := exec.Command(words[0], words[1:]...)
	command.ExtraFiles = child.Only()
	// Windows hands a batch file's arguments to its shell, however they are quoted.
	isBatch := slices.Contains([]string{".bat", ".cmd"}, strings.ToLower(filepath.Ext(command.Path)))
	if isBatch && strings.ContainsAny(file, `&|<>^%!"`) {
		return nil, fmt.Errorf(
			"%s is a batch file, which could run part of this file's name: set the editor's .exe instead",
			words[0],
		)
	}
	return command, nil
}
