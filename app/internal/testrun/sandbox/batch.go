package sandbox

import (
	"fmt"
	"path/filepath"
	"strings"
)

// isBatchFile is true for a program of Windows that only cmd.exe can run, such as mvn.cmd.
func isBatchFile(program string) bool {
	ending := strings.ToLower(filepath.Ext(program))
	return ending == ".cmd" || ending == ".bat"
}

// batchCommandLine gives the line for cmd.exe, which has rules of its own. Left to itself, it drops the first and the last
// quote of a line that has more than two. With /s it always does, so one more pair goes around all.
func batchCommandLine(program string, args []string) (string, error) {
	words := []string{`"` + filepath.FromSlash(program) + `"`}
	for _, arg := range args {
		if strings.ContainsAny(arg, "\r\n") {
			return "", fmt.Errorf("%s cannot take an argument with a line end", filepath.Base(program))
		}
		if arg == "" || strings.ContainsAny(arg, " \t\"&|<>^(),;=!%") {
			// Backslashes at the end would escape the quote for the program that the file starts.
			arg += arg[len(strings.TrimRight(arg, `\`)):]
			arg = `"` + strings.ReplaceAll(arg, `"`, `""`) + `"`
		}
		words = append(words, arg)
	}
	// A percent sign cannot be escaped here. An empty part of a variable after it keeps it from starting a name.
	line := strings.ReplaceAll(strings.Join(words, " "), "%", "%%cd:~,%")
	return `cmd.exe /e:on /v:off /d /s /c "` + line + `"`, nil
}
