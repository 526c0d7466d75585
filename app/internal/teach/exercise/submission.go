package exercise

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"bugmap/app/internal/source"
)

// submission is what a student has changed in their handout. A file that they left out has not changed.
type submission struct {
	changed map[string][]byte
	// found has the handout's files that were handed in, and added names the others.
	found map[string]bool
	added []string
	// answers has the text of each form.
	answers string
}

// readSubmission opens a folder or a zip, and follows no link out of it.
func readSubmission(name string, given handout, editable []string) (*submission, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	u := newUnpacker(given)
	var files packed
	if info.IsDir() {
		root, err := os.OpenRoot(name)
		if err != nil {
			return nil, err
		}
		defer root.Close()
		files, err = u.listFolder(root.FS())
		if err != nil {
			return nil, err
		}
	} else {
		archive, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer archive.Close()
		files, err = u.listZip(archive, info.Size())
		if err != nil {
			return nil, err
		}
	}
	s, err := chooseCopy(files, given, editable)
	if err != nil || s.changesAny(editable) {
		return s, err
	}
	// The work may be in a zip, alone or beside the untouched handout.
	if err := u.addInnerZip(files); err != nil {
		return nil, err
	}
	return chooseCopy(files, given, editable)
}

// topsOf gives the folders that hold any of these files of a handout, each with a slash at its end or as "". Those
// that hold most come first.
func topsOf(files packed, names []string) []string {
	isWanted := map[string]bool{}
	for _, name := range names {
		isWanted[folded(name)] = true
	}
	counts := map[string]int{}
	for found := range files {
		// The longest name wins, or pkg/util.py would also count as the util.py of a copy in pkg.
		for rest, isLeft := found, true; isLeft; _, rest, isLeft = strings.Cut(rest, "/") {
			if isWanted[folded(rest)] {
				counts[strings.TrimSuffix(found, rest)]++
				break
			}
		}
	}
	tops := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(tops, func(a, b string) int { return counts[b] - counts[a] })
	return tops
}

// chooseCopy finds the handout, however deep it lies. Of several copies it takes the one that was worked on.
func chooseCopy(files packed, given handout, editable []string) (*submission, error) {
	const maxCopies = 20
	tops := topsOf(files, editable)
	if len(tops) > maxCopies {
		return nil, fmt.Errorf("it has %d copies of the source, such as in %s: leave one", len(tops), some(tops))
	}
	if len(tops) == 0 {
		tops = []string{""}
	}
	var copies, workedOn []*submission
	var places []string
	for _, top := range tops {
		s, err := compare(files, top, given)
		if err != nil {
			return nil, err
		}
		copies = append(copies, s)
		// A stray file that has the name of one of the project's does not count as a second copy.
		isMinorCopy := len(workedOn) > 0 &&
			(len(s.found) < len(workedOn[0].found)/2 || maps.EqualFunc(s.changed, workedOn[0].changed, slices.Equal))
		if s.changesAny(editable) && !isMinorCopy {
			workedOn = append(workedOn, s)
			places = append(places, "./"+top)
		}
	}
	if len(workedOn) > 1 {
		return nil, fmt.Errorf("it has copies with different changes, in %s: leave the one to grade", some(places))
	}
	chosen := slices.Concat(workedOn, copies)[0]
	var err error
	chosen.answers, err = readAnswers(files, given)
	return chosen, err
}

func (s *submission) changesAny(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, isChanged := s.changed[name]
		return isChanged
	})
}

// compare reads the copy in one folder. A name in other letter case stands for the handout's, unless that is there too.
func compare(files packed, top string, given handout) (*submission, error) {
	known := map[string]string{}
	for name := range given {
		known[folded(name)] = name
	}
	s := &submission{changed: map[string][]byte{}, found: map[string]bool{}}
	for _, found := range slices.Sorted(maps.Keys(files)) {
		inner, isInside := strings.CutPrefix(found, top)
		name, isKnown := known[folded(inner)]
		if _, isExact := given[inner]; isExact {
			name = inner
		}
		_, hasExact := files[top+name]
		switch {
		case !isInside:
			s.added = append(s.added, found)
		case !isKnown || name != inner && (hasExact || s.found[name]):
			s.added = append(s.added, inner)
		case !files[found].isPlain:
			return nil, fmt.Errorf("%s is not a plain file", found)
		default:
			s.found[name] = true
			if err := s.take(files[found], found, name, given[name].content); err != nil {
				return nil, err
			}
		}
	}
	return s, nil
}

func (s *submission) take(file packedFile, found, name string, before []byte) error {
	limit := len(before) + source.SizeLimit
	content, err := file.read(limit)
	switch text := source.Decode(content); {
	case err != nil:
		return fmt.Errorf("%s: %w", found, err)
	case len(content) > limit:
		return fmt.Errorf("%s has grown by over %d MiB", found, source.SizeLimit>>20)
	case name != answerName && text != source.Decode(before):
		// An editor's encoding and line ends do not count as changes.
		old := source.Decode(before)
		s.changed[name] = source.Splice(
			before,
			source.Edit{Span: source.Span{End: len(old)}, Replacement: text}.Narrow(old),
		)
	}
	return nil
}
