package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"bugmap/app/internal/source"
	"bugmap/app/internal/store"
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
	return replaceFile(o.path, store.Bytes(data))
}

func checkPlainFile(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return cannotWrite(path, errors.New("it is not a plain file"))
	}
	return nil
}

func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %s", path, source.SkipFor(path, err).Detail)
}

func checkWritable(path string) error {
	if err := checkPlainFile(path); err != nil {
		return err
	}
	return cannotWrite(path, store.CheckWritable(store.Unconfined, path))
}

// replaceFile leaves the old file or the whole new one. It replaces a link, which a project could have put there, and
// does not follow it.
func replaceFile(path string, write func(io.Writer) error) error {
	if err := checkPlainFile(path); err != nil {
		return err
	}
	err := store.Replace(store.Unconfined, path, store.Options{Mode: 0o666}, write)
	if store.IsFileError(err) {
		return cannotWrite(path, err)
	}
	return err
}
