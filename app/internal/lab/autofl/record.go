package autofl

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"bugmap/app/internal/score/spectrum"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// mostLines is above the length of any Java file.
const mostLines = 200_000

// method is an entry of snippet.json or, with only its place and text, of test_snippet.json.
type method struct {
	Path      string `json:"src_path"`
	Text      string `json:"snippet"`
	FirstLine int    `json:"begin_line"`
	LastLine  int    `json:"end_line"`
	IsFaulty  bool   `json:"is_bug"`
	Failing   int    `json:"num_failing_tests"`
	Scores    struct {
		Ochiai float64 `json:"ochiai_susp"`
	} `json:"susp"`
}

// counts works the number of passing tests out from the Ochiai score. How many there were in all is not recorded.
func (m *method) counts(failing int) spectrum.Counts {
	counts := spectrum.Counts{OfFailing: failing}
	if m.Scores.Ochiai > 0 {
		counts.Failing = min(m.Failing, failing)
		all := math.Pow(float64(counts.Failing)/m.Scores.Ochiai, 2) / float64(failing)
		counts.Passing = max(int(math.Round(all))-counts.Failing, 0)
	}
	return counts
}

func readMethods(file string) (methods []method, err error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal([]byte(source.Decode(content)), &methods); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	for _, m := range methods {
		if m.FirstLine < 1 || m.LastLine < m.FirstLine || m.LastLine > mostLines {
			return nil, fmt.Errorf(
				"%s: no method of %s can be on lines %d to %d",
				file,
				m.Path,
				m.FirstLine,
				m.LastLine,
			)
		}
	}
	return methods, nil
}

// filesOf puts methods back on their lines, inside one class for each file.
func filesOf(methods []method) map[string]string {
	linesOf := map[string][]string{}
	for _, m := range methods {
		lines := linesOf[m.Path]
		lines = append(lines, make([]string, max(m.LastLine-len(lines), 0))...)
		copy(lines[m.FirstLine-1:m.LastLine], strings.Split(source.Decode([]byte(m.Text)), "\n"))
		linesOf[m.Path] = lines
	}
	files := map[string]string{}
	for name, lines := range linesOf {
		class := strings.TrimSuffix(path.Base(name), ".java")
		files[name] = "class " + class + " {" + strings.Join(lines, "\n") + "\n}\n"
	}
	return files
}

// javaFrame has the package, the file and the line.
var javaFrame = regexp.MustCompile(`^\s*at ([\w.]+)\.[\w$]+\.[\w$<>]+\((\w+\.java):(\d+)\)`)

// readFailures parses failing_tests, in which "--- CLASS::METHOD" is followed by a message and a stack trace.
func readFailures(folder string, files map[string]string) (results []sdk.Result, err error) {
	content, err := os.ReadFile(filepath.Join(folder, "failing_tests"))
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(source.Decode(content)) {
		if id, isHeading := strings.CutPrefix(strings.TrimSpace(line), "--- "); isHeading {
			class, _, _ := strings.Cut(id, "::")
			test := sdk.Test{ID: id, File: fileEnding(files, strings.ReplaceAll(class, ".", "/")+".java")}
			results = append(results, sdk.Result{Test: test, Outcome: sdk.Failed})
		} else if len(results) > 0 {
			addTraceLine(&results[len(results)-1], line, files)
		}
	}
	return results, nil
}

func addTraceLine(result *sdk.Result, line string, files map[string]string) {
	if !strings.HasPrefix(line, "\tat ") {
		if result.Output == "" {
			result.Message += line
		}
		return
	}
	result.Output += line
	if found := javaFrame.FindStringSubmatch(line); found != nil {
		number, _ := strconv.Atoi(found[3]) // a number that is too large is no line of any file
		if file := fileEnding(files, strings.ReplaceAll(found[1], ".", "/")+"/"+found[2]); file != "" {
			result.Frames = append(result.Frames, sdk.Frame{File: file, Line: number})
		}
	}
}

// fileEnding gives "" if no file has that ending.
func fileEnding(files map[string]string, ending string) (found string) {
	for name := range files {
		if strings.HasSuffix("/"+name, "/"+ending) {
			found = max(found, name)
		}
	}
	return found
}
