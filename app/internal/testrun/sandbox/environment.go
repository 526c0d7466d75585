package sandbox

import (
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
)

var (
	passedVariables = []string{"PATH", "LANG", "LANGUAGE", "TZ"}
	// Windows programs fail in odd ways without these.
	passedOnWindows = []string{
		"SYSTEMROOT",
		"SYSTEMDRIVE",
		"WINDIR",
		"COMSPEC",
		"PATHEXT",
		"PROGRAMFILES",
		"PROGRAMDATA",
		"PROCESSOR_ARCHITECTURE",
		"NUMBER_OF_PROCESSORS",
	}
)

// environment has each name once. The command's own variables win over the view's, and those over grants.
func (b *Box) environment(view View, own []string, folder, temp string) []string {
	windows := runtime.GOOS == "windows"
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		if windows {
			name = strings.ToUpper(name)
		}
		passed := slices.Contains(passedVariables, name) || strings.HasPrefix(name, "LC_") ||
			windows && slices.Contains(passedOnWindows, name)
		return !passed && !view.SeesAll
	})
	env = append(env, "TMPDIR="+temp, "PWD="+folder, "TERM=dumb", "NO_COLOR=1")
	if windows {
		env = append(env, "TEMP="+temp, "TMP="+temp)
	}
	if !view.SeesAll {
		env = append(env, "HOME="+b.home.seen)
		if windows {
			env = append(env, "USERPROFILE="+b.home.seen, "APPDATA="+b.home.seen, "LOCALAPPDATA="+b.home.seen)
		}
	}
	if b.kind == None {
		// Nothing else keeps a mere import from writing into the user's own virtual environment.
		env = append(env, "PYTHONDONTWRITEBYTECODE=1")
	}
	for _, grant := range b.options.Grants.Env {
		if strings.Contains(grant, "=") {
			env = append(env, grant)
		} else if value, set := os.LookupEnv(grant); set {
			env = append(env, grant+"="+value)
		} else {
			b.notify("the variable %s is granted, but not set", grant)
		}
	}
	return (&exec.Cmd{Env: slices.Concat(env, view.Env, own)}).Environ()
}

func variable(env []string, wanted string) string {
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		if name == wanted ||
			runtime.GOOS == "windows" && strings.EqualFold(name, wanted) {
			return value
		}
	}
	return ""
}
