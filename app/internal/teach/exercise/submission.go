package exercise

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bugmap/app/internal/project"
	"bugmap/app/internal/source"
)

// submission is what a student has changed in their handout. A file that they left out has not changed.
type submission struct {
	changed map[string][]byte
	// added are files that the handout lacks.
	added  []string
	answer string
}

// readSubmission opens a folder or a zip, and follows no link out of it.
func readSubmission(name string, given handout) (*submission, error) {
	var files fs.FS
	if info, err := os.Stat(name); err != nil {
		return nil, err
	} else if info.IsDir() {
		root, err := os.OpenRoot(name)
		if err != nil {
			return nil, err
		}
		defer root.Close()
		files = root.FS()
	} else {
		archive, err := zip.OpenReader(name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", filepath.Base(name), err)
		}
		defer archive.Close()
		files = archive
	}
	files, err := topOf(files, given)
	if err != nil {
		return nil, err
	}
	s := &submission{changed: map[string][]byte{}}
	return s, s.compare(files, given)
}

// isClutter is true of what tools leave in a folder.
func isClutter(name string) bool {
	return strings.HasPrefix(name, ".") || name == "__MACOSX" || name == "__pycache__" || project.IsInDependency(name+"/")
}

// topOf goes down through the folders that zipping has put around a copy.
func topOf(files fs.FS, given handout) (fs.FS, error) {
	const deepest = 8
	names := slices.Collect(maps.Keys(given))
	for range deepest {
		entries, err := fs.ReadDir(files, ".")
		if err != nil {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return isClutter(e.Name()) })
		if slices.ContainsFunc(names, func(name string) bool { _, err := fs.Stat(files, name); return err == nil }) || len(entries) != 1 || !entries[0].IsDir() {
			break
		}
		if files, err = fs.Sub(files, entries[0].Name()); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (s *submission) compare(files fs.FS, given handout) error {
	const mostFiles = 100_000
	seen, known, folders := 0, map[string]string{}, map[string]bool{".": true}
	for name := range given {
		known[folded(name)] = name
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			folders[folded(folder)] = true
		}
	}
	return fs.WalkDir(files, ".", func(found string, entry fs.DirEntry, err error) error {
		name, isKnown := known[folded(found)]
		if _, isExact := given[found]; isExact {
			name = found
		}
		switch seen++; {
		case err != nil:
			return err
		case seen > mostFiles:
			return fmt.Errorf("it has over %d files", mostFiles)
		case entry.IsDir() && !folders[folded(found)] && isClutter(entry.Name()):
			return fs.SkipDir
		case entry.IsDir():
		case !isKnown:
			s.added = append(s.added, found)
		case !entry.Type().IsRegular():
			return fmt.Errorf("%s is not a plain file", found)
		default:
			return s.take(files, found, name, given[name].content)
		}
		return nil
	})
}

func (s *submission) take(files fs.FS, found, name string, before []byte) error {
	file, err := files.Open(found)
	if err != nil {
		return err
	}
	defer file.Close()
	limit := len(before) + source.SizeLimit
	content, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	switch text := source.Decode(content); {
	case err != nil:
		return fmt.Errorf("%s: %w", found, err)
	case len(content) > limit:
		return fmt.Errorf("%s has grown by over %d MiB", found, source.SizeLimit>>20)
	case name == answerName:
		s.answer = text
	case text != source.Decode(before):
		// An editor's encoding and line ends are not the student's doing.
		old := source.Decode(before)
		s.changed[name] = source.Splice(before, source.Edit{Span: source.Span{End: len(old)}, Replacement: text}.Narrow(old))
	}
	return nil
}

var place = regexp.MustCompile("(?i)^[`'\"]?(.+?)[`'\"]?(?:\\s*:\\s*|,?\\s+line\\s+)(\\d+)\\b")

var errNoAnswer = errors.New("no line is named")

// namedLine reads the answer. Its file may be the end of a path, if only one of the editable ones ends so.
func (s *submission) namedLine(editable []string) (file string, line int, err error) {
	var answers []string
	for text := range strings.Lines(s.answer) {
		if text = strings.TrimSpace(text); text != "" && text[0] != '#' {
			answers = append(answers, text)
		}
	}
	if len(answers) == 0 {
		return "", 0, errNoAnswer
	}
	named := slices.DeleteFunc(slices.Clone(answers), func(text string) bool { return !place.MatchString(text) })
	if len(named) == 0 {
		return "", 0, fmt.Errorf("%s has no FILE:LINE, but %.80q", answerName, answers[0])
	} else if len(named) > 1 {
		return "", 0, fmt.Errorf("%s names %d lines", answerName, len(named))
	}
	parts := place.FindStringSubmatch(named[0])
	typed := path.Clean(strings.ReplaceAll(parts[1], `\`, "/"))
	line, _ = strconv.Atoi(parts[2]) // one that is too large is wrong
	matches := slices.DeleteFunc(slices.Clone(editable), func(name string) bool {
		return !strings.HasSuffix("/"+folded(name), "/"+folded(typed)) && !strings.HasSuffix(folded(typed), "/"+folded(name))
	})
	switch {
	case slices.Contains(matches, typed) || len(matches) == 0:
		return typed, line, nil
	case len(matches) > 1:
		return "", 0, fmt.Errorf("%s could be %s", typed, strings.Join(matches, " or "))
	}
	return matches[0], line, nil
}
