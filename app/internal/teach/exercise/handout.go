package exercise

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"bugmap/app/internal/project"
	"bugmap/app/internal/source"
)

// handoutLimit is in bytes. Every student gets a copy.
const handoutLimit = 64 << 20

// handout is the files of one copy, by their paths in it.
type handout map[string]handoutFile

type handoutFile struct {
	content []byte
	mode    fs.FileMode
}

// rereadHandout reads one that was written. It applies no ignore file, as a class may lie in a repository that ignores
// it.
func rereadHandout(folder string) (handout, error) {
	files := handout{}
	return files, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && project.IsInDependency(name+"/"):
			return fs.SkipDir
		case !entry.Type().IsRegular():
			return nil
		}
		content, err := source.Location{Root: folder, Name: name, Path: name}.BytesUpTo(handoutLimit)
		files[name] = handoutFile{content: content}
		return err
	})
}

// some names the first few.
func some(names []string) string { return firstOf(names, 5) }

func firstOf(names []string, most int) string {
	if len(names) > most {
		names = append(slices.Clone(names[:most]), fmt.Sprintf("%d more", len(names)-most))
	}
	return english.WordSeries(names, "and")
}

// quotesItself reports whether a file has a line of its code after other text, as in a comment.
func quotesItself(file *source.File, code string) bool {
	const minQuoteBytes = 16
	for text := range strings.Lines(file.Text) {
		if len(code) >= minQuoteBytes && strings.Index(strings.TrimSpace(text), code) > 0 {
			return true
		}
	}
	return false
}

// isQuoted reports whether any file quotes a line of this one, and so would show how it should be. In one of
// the file's copies, any line counts.
func (h handout) isQuoted(file *source.File, ownName string, line int, copies []string) bool {
	const minQuoteBytes = 30 // bytes; a shorter line counts only with its neighbours
	quote := strings.TrimSpace(file.Line(line))
	if quotesItself(file, quote) {
		return true
	}
	if slices.ContainsFunc(
		copies,
		func(name string) bool { return strings.Contains(source.Decode(h[name].content), quote) },
	) {
		return true
	}
	if len(quote) < minQuoteBytes {
		quote = strings.TrimSpace(file.Lines(max(line-1, 1), min(line+1, file.LineCount())))
	}
	for name, other := range h {
		if name != ownName && strings.Contains(source.Decode(other.content), quote) {
			return true
		}
	}
	return false
}

const task = `# Find the bug

One line of this project has been changed, and now some of its tests fail. Every student has a different bug.

1. Run the tests:

%s
2. Find the faulty line, and name it in ` + answerName + `.
3. Fix it, so that all the tests pass.%s Leave the tests as they are; put any of your own in a new file.
4. Hand in this whole folder, or a zip of it, under its present name.
`

const answerForm = `# Name the one faulty line below, as FILE:LINE. Count lines as they were when you got this copy.

`

// withTask adds what tells a student what to do. It is the same for all of them.
func (h handout) withTask(commands []string, hasHidden bool) error {
	for name := range h {
		if strings.EqualFold(name, taskName) || strings.EqualFold(name, answerName) {
			return fmt.Errorf("the project has a file %s, and each handout needs that name for its own", name)
		}
	}
	more := ""
	if hasHidden {
		more = " It will also be checked with tests that you do not have."
	}
	h[taskName] = handoutFile{fmt.Appendf(nil, task, "       "+strings.Join(commands, "\n       ")+"\n", more), 0o644}
	h[answerName] = handoutFile{[]byte(answerForm), 0o644}
	return nil
}

// write gives every file the same time, or the newest would be the one with the bug.
func (h handout) write(folder string, made time.Time) error {
	for _, name := range slices.Sorted(maps.Keys(h)) {
		target := filepath.Join(folder, name)
		err := os.MkdirAll(filepath.Dir(target), 0o777)
		if err == nil {
			err = os.WriteFile(target, h[name].content, h[name].mode)
		}
		if err = cmp.Or(err, os.Chtimes(target, made, made)); err != nil {
			return err
		}
	}
	return nil
}

// digest covers the files that a student may change, however their lines end.
func (h handout) digest(editable []string) string {
	hash := sha256.New()
	for _, name := range editable {
		text := source.Decode(h[name].content)
		fmt.Fprintln(hash, name, len(text), text)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}
