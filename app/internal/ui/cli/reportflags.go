package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
)

// reportFlags say where a report goes.
type reportFlags struct {
	format, colour *string
	files          []string
	// verbose and hasTop keep parts of a failure's text from being folded.
	verbose bool
	hasTop  func() bool
}

func addReportFlags(command *cobra.Command, moreFormats []string) *reportFlags {
	o := &reportFlags{
		format: addChoice(
			command,
			"format",
			"what to write on standard output",
			slices.Concat(report.Formats, moreFormats)...),
		colour: addColourFlag(command),
		hasTop: func() bool { return command.Flags().Changed("top") },
	}
	command.Flags().
		StringArrayVarP(&o.files, "output", "o", nil, "also write this `file`: .sarif, .md, .csv, .html, .json or "+
			".txt; may be repeated")
	return o
}

// check fails before a scan, which can take hours, if a file could not be written after it.
func (o *reportFlags) check() error {
	for _, file := range o.files {
		if report.FormatOf(file) == "" {
			return fmt.Errorf(
				"cannot tell the format of %s: end its name in .sarif, .md, .csv, .html, .json or .txt",
				file,
			)
		}
		if err := checkWritable(file); err != nil {
			return err
		}
	}
	return nil
}

// checkOverwrites fails if a report would replace one of the command's inputs, or the project's decisions.
func (o *reportFlags) checkOverwrites(a *core.Audit, inputs []string) error {
	for _, file := range o.files {
		if a.KeepsDecisionsIn(file) {
			return fmt.Errorf("%s holds the project's triage or baseline: name another output", file)
		}
		if slices.ContainsFunc(inputs, func(input string) bool { return isSameFile(file, input) }) {
			return fmt.Errorf("%s is an input too, which the report would replace: name another output", file)
		}
	}
	return nil
}

func isSameFile(path, other string) bool {
	info, err := os.Stat(path)
	otherInfo, otherErr := os.Stat(other)
	return err == nil && otherErr == nil && os.SameFile(info, otherInfo)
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
		err = errors.Join(
			err,
			replaceFile(
				file,
				func(w io.Writer) error { return result.Write(w, report.FormatOf(file), report.Terminal{}) },
			),
		)
	}
	terminal := colouredTerminal(out, *o.colour)
	terminal.Brief = !o.verbose
	terminal.OnlyRivals = !o.verbose && !o.hasTop()
	return errors.Join(err, result.Write(out, *o.format, terminal))
}
