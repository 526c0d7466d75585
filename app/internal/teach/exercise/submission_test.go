package exercise

import (
	"archive/zip"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func TestAHiddenFolderOfTheProjectIsNoClutter(t *testing.T) {
	given, folder := handout{".hooks/check.py": {[]byte("a = 1\n"), 0o644}}, t.TempDir()
	changed := handout{".hooks/check.py": {[]byte("a = 2\n"), 0o644}, ".idea/run.py": {[]byte("b = 1\n"), 0o644}}
	if err := changed.write(folder, time.Now()); err != nil {
		t.Fatal(err)
	}
	s, err := readSubmission(folder, given, []string{".hooks/check.py"})
	if err != nil || !slices.Equal(slices.Collect(maps.Keys(s.changed)), []string{".hooks/check.py"}) ||
		len(s.added) > 0 {
		t.Errorf("%+v, %v", s, err)
	}
	if reread, err := rereadHandout(folder); err != nil || string(reread[".hooks/check.py"].content) != "a = 2\n" {
		t.Errorf("%+v, %v", reread, err)
	}
}

var (
	shop     = map[string]string{"src/café.py": "a = 1\nb = 2\n", "test_shop.py": "test\n", answerName: answerForm}
	shopCode = []string{"src/café.py"}
)

const fixedShop = "a = 1\nb = 3\n"

func zipOf(t *testing.T, texts map[string]string) string {
	t.Helper()
	var content strings.Builder
	archive := zip.NewWriter(&content)
	for name, text := range texts {
		must(io.WriteString(must(archive.Create(name)), text))
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return content.String()
}

// handIn saves files both as a zip and as a folder.
func handIn(t *testing.T, texts map[string]string) (forms []string) {
	t.Helper()
	top := t.TempDir()
	files := handoutOf(map[string]string{"ana.zip": zipOf(t, texts)})
	for name, text := range texts {
		if !strings.HasSuffix(name, `\`) && utf8.ValidString(name) {
			files["ana/"+name] = handoutFile{[]byte(text), 0o644}
		}
	}
	if err := files.write(top, time.Now()); err != nil {
		t.Fatal(err)
	}
	if len(files) <= len(texts) {
		return []string{filepath.Join(top, "ana.zip")}
	}
	return []string{filepath.Join(top, "ana.zip"), filepath.Join(top, "ana")}
}

func TestARightAnswerIsReadHoweverItIsPacked(t *testing.T) {
	const answer = "src/café.py:2\n"
	clean := map[string]string{"src/café.py": fixedShop, answerName: answer}
	for name, texts := range map[string]map[string]string{
		"clean":       clean,
		"backslashes": {`ana\src\café.py`: fixedShop, `ana\ANSWER.txt`: answer},
		"folders too": {`ana\`: "", `ana\src\`: "", `ana\src\café.py`: fixedShop, `ana\ANSWER.txt`: answer},
		"clutter": {
			"ana/src/café.py": fixedShop, "ana/ANSWER.txt": answer, "Thumbs.db": "x", "Desktop.ini": "x", ".DS_Store": "x",
			"__MACOSX/ana/src/._café.py": "x", "ana/src/._café.py": "x", "ana/node_modules/src/café.py": "x",
		},
		"nested":               {"a/b/c/d/e/f/g/h/i/j/src/café.py": fixedShop, "a/ANSWER.txt": answer},
		"dots":                 {"./ana/src/café.py": fixedShop, "./ana/ANSWER.txt": answer},
		"case":                 {"Ana/SRC/CAFE\u0301.PY": fixedShop, "Ana/answer.TXT": answer},
		"old encoding":         {"src/caf\x82.py": fixedShop, answerName: answer},
		"line ends":            {"src/café.py": "\ufeffa = 1\r\nb = 3\r\n", "test_shop.py": "\ufefftest\r\n", answerName: "\ufeff" + answer},
		"zip beside a handout": {"src/café.py": shop["src/café.py"], answerName: answerForm, "mine.zip": zipOf(t, clean)},
		"copied form":          {"src/café.py": fixedShop, answerName: answerForm, "ANSWER (1).txt": answer},
		"renamed form":         {"src/café.py": fixedShop, "ANSWER_ana.md": answer},
		"zip in a zip":         {"upload/ana.zip": zipOf(t, clean)},
		"with a handout":       {"src/café.py": shop["src/café.py"], answerName: answerForm, "mine/src/café.py": fixedShop, "mine/ANSWER.txt": answer},
	} {
		for _, form := range handIn(t, texts) {
			s, err := readSubmission(form, handoutOf(shop), shopCode)
			if err != nil {
				t.Errorf("%s, as %s: %v", name, filepath.Base(form), err)
				continue
			}
			place, err := namedLine(s.answers, handoutOf(shop), shopCode)
			hasStrays := len(s.added) > 0 &&
				!slices.Contains(
					[]string{
						"nested",
						"zip in a zip",
						"with a handout",
						"zip beside a handout",
						"copied form",
						"renamed form",
					},
					name,
				)
			if len(s.changed) != 1 || string(s.changed[shopCode[0]]) != fixedShop ||
				place != (namedPlace{shopCode[0], 2}) ||
				hasStrays {
				t.Errorf("%s, as %s: %+v, %v", name, filepath.Base(form), s, err)
			}
		}
	}
}

func TestTwoDifferentAnswersAreNotGuessedBetween(t *testing.T) {
	for _, form := range handIn(t, map[string]string{"one/src/café.py": fixedShop, "two/src/café.py": "b = 4\n"}) {
		if _, err := readSubmission(form, handoutOf(shop), shopCode); err == nil ||
			!strings.Contains(err.Error(), "in ./one/ and ./two/") {
			t.Errorf("%s: %v", form, err)
		}
	}
}
