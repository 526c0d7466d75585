package python

import (
	"regexp"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
)

// The tools.
const (
	pytest   = "pytest"
	unittest = "unittest"
)

// invocation is a test command, taken apart.
type invocation struct {
	// manager is uv, poetry or the like, if the command goes through its run.
	manager string
	// program is Python, or pytest's own script.
	program  string
	asModule bool
	// flags are Python's, and args the tool's.
	flags, args []string
	tool        string
	// folder is where the manager was told to run it.
	folder string
}

var (
	pythonName = regexp.MustCompile(`^(python|pypy)[0-9.]*t?$|^py$`)
	pytestName = regexp.MustCompile(`^py\.?test(-[0-9.]+)?$`)
	managers   = []string{"uv", "poetry", "pipenv", "pdm"}
)

func programName(program string) string { return strings.ToLower(paths.Program(program)) }

// parseCommand reports whether a command runs pytest or unittest.
func parseCommand(words []string) (call invocation, ours bool) {
	if len(words) > 2 && slices.Contains(managers, programName(words[0])) && words[1] == "run" {
		call.manager = programName(words[0])
		words, call.folder = skipManagerFlags(words[2:])
	}
	if len(words) == 0 {
		return call, false
	}
	call.program = words[0]
	words = words[1:]
	if pytestName.MatchString(programName(call.program)) {
		call.tool = pytest
		call.args = words
		return call, true
	}
	if !pythonName.MatchString(programName(call.program)) {
		return call, false
	}
	for ; len(words) > 0 && strings.HasPrefix(words[0], "-") && words[0] != "-c"; words = words[1:] {
		if module, found := strings.CutPrefix(words[0], "-m"); found {
			if module == "" && len(words) > 1 {
				module = words[1]
				words = words[1:]
			}
			call.tool = module
			call.args = words[1:]
			call.asModule = true
			return call, module == pytest || module == unittest
		}
		call.flags = append(call.flags, words[0])
		if (words[0] == "-W" || words[0] == "-X") && len(words) > 1 {
			call.flags = append(call.flags, words[1])
			words = words[1:]
		}
	}
	return call, false
}

// managerValueFlags are followed by a value, which may well be "pytest".
var managerValueFlags = []string{
	"--with", "-w", "--with-editable", "--with-requirements", "--python", "-p", "--package", "--project", "--directory",
	"--extra", "--no-extra", "--group", "--no-group", "--only-group", "--env-file", "--index", "--resolution", "--venv",
}

func skipManagerFlags(words []string) (rest []string, folder string) {
	for ; len(words) > 0 && strings.HasPrefix(words[0], "-"); words = words[1:] {
		flag, value, joined := strings.Cut(words[0], "=")
		if flag == "-m" || flag == "--module" {
			return append([]string{"python", "-m"}, words[1:]...), folder
		}
		if !joined && slices.Contains(managerValueFlags, flag) && len(words) > 1 {
			value = words[1]
			words = words[1:]
		}
		if flag == "--directory" {
			folder = paths.Slashed(value)
		}
	}
	return words, folder
}
