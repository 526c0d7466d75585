package paths

import (
	"testing"

	"bugmap/plugins/sdk"
)

func TestInCopy(t *testing.T) {
	for arg, want := range map[string]string{
		"/p": "/copy", "/p/a.py": "/copy/a.py", "--file=/p": "--file=/copy", "-O2 -I/p/include": "-O2 -I/copy/include", "/p;/p/p": "/copy;/copy/p",
		`/p/a.py::test[\xe9]`: `/copy/a.py::test[\xe9]`, "/data/p/a": "/data/p/a", "/pp": "/pp", "/p old/a": "/p old/a", "src/p": "src/p",
	} {
		if got := InCopy(sdk.Setup{Original: "/p", Root: "/copy"}, arg); got != want {
			t.Errorf("%s gave %s, want %s", arg, got, want)
		}
	}
	for arg, want := range map[string]string{`C:\p\a.py`: "C:/copy/a.py", `^a\.b$`: `^a\.b$`} {
		if got := InCopy(sdk.Setup{Original: "C:/p", Root: "C:/copy", System: "windows"}, arg); got != want {
			t.Errorf("%s gave %s, want %s", arg, got, want)
		}
	}
}

func TestProgram(t *testing.T) {
	for file, want := range map[string]string{`C:\go\bin\go.EXE`: "go", "./mvnw.cmd": "mvnw", "/usr/bin/python3.12": "python3.12"} {
		if got := Program(file); got != want {
			t.Errorf("%s gave %s", file, got)
		}
	}
}
