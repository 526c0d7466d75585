package ctest

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/sdk"
)

// Counters stay beside their objects, where gcov finds the compiler's notes, and are removed before each test.
func (r *Runner) counters(machine sdk.Machine) ([]string, error) {
	return machine.Glob(paths.EscapeIn(r.setup, r.scratch("build")) + "/**/*.gcda")
}

func (r *Runner) clearCounters(machine sdk.Machine) error {
	files, err := r.counters(machine)
	for _, file := range files {
		err = errors.Join(err, machine.Remove(file))
	}
	return err
}

func (r *Runner) readCounters(machine sdk.Machine) (sdk.Lines, error) {
	lines := sdk.Lines{}
	files, err := r.counters(machine)
	for batch := range slices.Chunk(files, 200) {
		// To standard output, and only the sources under the root. llvm-cov has this format too, but not the JSON one.
		ending, err := machine.Run(
			sdk.Command{
				Args:   slices.Concat(r.gcov, []string{"-t", "-r", "-s", r.setup.Root}, batch),
				Folder: r.scratch("build"),
			},
		)
		if err != nil {
			return lines, err
		}
		if complaint, _, _ := strings.Cut(string(ending.Stderr), "\n"); ending.Code != 0 {
			r.note("some lines are missing, as gcov failed: " + complaint)
		}
		addRunLines(lines, ending.Stdout, r.setup.Root)
	}
	return lines, err
}

// addRunLines reads gcov's annotated source, whose lines are COUNT:NUMBER:TEXT.
func addRunLines(lines sdk.Lines, report []byte, root string) {
	file := ""
	for line := range bytes.Lines(report) {
		count, rest, _ := bytes.Cut(bytes.TrimLeft(line, " "), []byte(":"))
		digits, text, _ := bytes.Cut(bytes.TrimLeft(rest, " "), []byte(":"))
		if name, found := bytes.CutPrefix(text, []byte("Source:")); found && string(digits) == "0" {
			if file = string(bytes.TrimSpace(name)); !paths.IsAbsolute(file) {
				file = path.Join(root, file)
			}
		} else if len(count) > 0 && count[0] >= '1' && count[0] <= '9' {
			if number, err := strconv.Atoi(string(digits)); err == nil {
				lines[file] = append(lines[file], number)
			}
		}
	}
}

// symbolise gives the lines of a stack, as far as it is in what was built here.
func (r *Runner) symbolise(machine sdk.Machine, stack []address) (frames []sdk.Frame) {
	if len(stack) > 0 && r.addr2line == "" {
		r.note("a crash has no stack, as addr2line is not installed")
		return nil
	}
	for len(stack) > 0 {
		module, args := stack[0].module, []string{r.addr2line, "-C", "-f", "-e", stack[0].module}
		for ; len(stack) > 0 && stack[0].module == module; stack = stack[1:] {
			args = append(args, stack[0].offset)
		}
		if !paths.Within(module, r.setup.Scratch) && !paths.Within(module, r.setup.Root) {
			continue
		}
		ending, _ := machine.Run(sdk.Command{Args: args}) // the test's output may still give frames
		for pair := range slices.Chunk(strings.Split(string(ending.Stdout), "\n"), 2) {
			if len(pair) == 2 {
				frames = append(frames, parseFrames(fmt.Sprintf("#0 0x0 in %s %s", pair[0], pair[1]))...)
			}
		}
	}
	return frames
}
