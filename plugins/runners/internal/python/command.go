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
	django   = "Django"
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
	// script is manage.py, if the command has it.
	script string
	// folder is where the manager was told to run it.
	folder string
}

var (
	pythonName = regexp.MustCompile(`^(python|pypy)[0-9.]*t?$|^py$`)
	pytestName = regexp.MustCompile(`^py\.?test(-[0-9.]+)?$`)
	managers   = []string{"uv", "poetry", "pipenv", "pdm"}
)

func programName(program string) string { return strings.ToLower(paths.Program(program)) }

// parseCommand reports whether a command runs pytest, unittest or Django's tests.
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
		script := call.program
		if programName(script) == "manage.py" {
			call.program = "python"
		}
		isDjango := call.readDjango(script, words)
		return call, isDjango
	}
	for ; len(words) > 0 && strings.HasPrefix(words[0], "-") && words[0] != "-c"; words = words[1:] {
		if module, found := strings.CutPrefix(words[0], "-m"); found {
			if module == "" && len(words) > 1 {
				module = words[1]
				words = words[1:]
			}
			if module == "django" {
				call.asModule = true
				isDjango := call.readDjango("django-admin", words[1:])
				return call, isDjango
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
	isDjango := len(words) > 0 && call.readDjango(words[0], words[1:])
	return call, isDjango
}

// readDjango reports whether a script with its arguments runs Django's tests.
func (call *invocation) readDjango(script string, args []string) bool {
	name := programName(script)
	if name != "manage.py" && name != "django-admin" || len(args) == 0 || args[0] != "test" {
		return false
	}
	call.tool = django
	call.args = args
	if name == "manage.py" {
		call.script = script
	}
	return true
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
