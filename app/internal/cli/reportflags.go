package cli

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
)

// reportFlags say where a report goes.
type reportFlags struct {
	format, colour *string
	files          []string
}

func addReportFlags(command *cobra.Command) *reportFlags {
	o := &reportFlags{format: addChoice(command, "format", "what to write on standard output", report.Formats...), colour: addColourFlag(command)}
	command.Flags().StringArrayVarP(&o.files, "output", "o", nil, "also write this `file`: .sarif, .md, .csv, .html, .json or .txt; may be repeated")
	return o
}

// check fails before a scan, which can take hours, if a file could not be written after it.
func (o *reportFlags) check() error {
	for _, file := range o.files {
		if report.FormatOf(file) == "" {
			return fmt.Errorf("cannot tell what to write in %s: end its name in .sarif, .md, .csv, .html, .json or .txt", file)
		}
		if err := checkWritable(file); err != nil {
			return err
		}
	}
	return nil
}

func (o *reportFlags) formats() []string {
	formats := []string{*o.format}
	for _, file := range o.files {
		formats = append(formats, report.FormatOf(file))
	}
	return formats
}

func (o *reportFlags) isAllText() bool {
	return !slices.ContainsFunc(o.formats(), func(format string) bool { return format != "text" })
}

// write does the files first, as a closed pipe would end the program.
func (o *reportFlags) write(out io.Writer, result *report.Report) (err error) {
	for _, file := range o.files {
		err = errors.Join(err, replaceFile(file, func(w io.Writer) error { return result.Write(w, report.FormatOf(file), report.Terminal{}) }))
	}
	return errors.Join(err, result.Write(out, *o.format, colouredTerminal(out, *o.colour)))
}

func createDraft(path string) (*os.File, error) {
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
	draft, err := createDraft(path)
	if err == nil {
		err = cmp.Or(draft.Close(), os.Remove(draft.Name()))
	}
	return cannotWrite(path, err)
}

// replaceFile leaves the old file or the whole new one. It replaces a link, which a project could have put there, and
// does not follow it. renameio cannot stream on Windows.
func replaceFile(path string, write func(io.Writer) error) error {
	draft, err := createDraft(path)
	if err == nil {
		defer os.Remove(draft.Name()) // in vain, once it is renamed
		if err = cmp.Or(write(draft), draft.Sync(), draft.Close()); err == nil {
			err = os.Rename(draft.Name(), path)
		}
	}
	return cannotWrite(path, err)
}
