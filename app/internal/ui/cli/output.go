package cli

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"bugmap/app/internal/source"
)

// output is a file that a long command makes at its end.
type output struct {
	path  string
	force bool
}

func addOutputFlags(command *cobra.Command, usage string) *output {
	o := &output{}
	command.Flags().StringVarP(&o.path, "output", "o", "", usage)
	command.Flags().BoolVar(&o.force, "force", false, "replace the output if it exists")
	cobra.CheckErr(command.MarkFlagRequired("output"))
	return o
}

// check fails before the work starts if its result could not be written.
func (o *output) check() error {
	if info, err := os.Stat(o.path); err == nil && (!o.force || !info.Mode().IsRegular()) {
		return fmt.Errorf("%s exists: name another output or, if it is a file, add --force", o.path)
	}
	return checkWritable(o.path)
}

func (o *output) write(data []byte) error {
	return replaceFile(o.path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

func createTempBeside(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a plain file")
	}
	return os.OpenFile(filepath.Join(filepath.Dir(path), ".bugmap-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %s", path, source.SkipFor(path, err).Detail)
}

func checkWritable(path string) error {
	temp, err := createTempBeside(path)
	if err == nil {
		err = cmp.Or(temp.Close(), os.Remove(temp.Name()))
	}
	return cannotWrite(path, err)
}

// replaceFile writes a file atomically. It replaces a link, which a project could have put there, and
// does not follow it. renameio cannot stream on Windows.
func replaceFile(path string, write func(io.Writer) error) error {
	temp, err := createTempBeside(path)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer os.Remove(temp.Name()) // does nothing after the rename
	err = cmp.Or(write(temp), temp.Sync(), temp.Close())
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == temp.Name() {
		return cannotWrite(path, err)
	} else if err != nil {
		return err
	}
	return cannotWrite(path, os.Rename(temp.Name(), path))
}
