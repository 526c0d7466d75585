package exercise

import (
	"path"
	"slices"
	"strings"

	"bugmap/app/internal/source"
)

// holdBackHelpers leaves out the test code that has no test and seems to serve the hidden ones, such as a table of their
// cases. That is a file which shares a name with them, and with no other file that is handed out. If the shown tests
// turn out to need it, it is put back.
func (s *selection) holdBackHelpers(isRun map[string]bool) error {
	inHidden, err := s.countNames(s.contents.with(hiddenTests))
	if err != nil {
		return err
	}
	helpers := slices.DeleteFunc(
		s.contents.with(shownTests),
		func(name string) bool { return isRun[name] || s.named[name] },
	)
	inShown, err := s.countNames(s.contents.with(shownTests, ownSource))
	if err != nil {
		return err
	}
	for _, helper := range helpers {
		names, err := s.countNames([]string{helper})
		if err != nil {
			return err
		}
		for name := range names {
			if inHidden[name] > 0 && inShown[name] == 1 {
				s.contents[helper] = hiddenHelper
			}
		}
	}
	return nil
}

// countNames gives how many of some files have each identifier. A file's own name is one, as others import it by that.
func (s *selection) countNames(files []string) (map[string]int, error) {
	counts := map[string]int{}
	for _, file := range files {
		text, err := s.text(file)
		if err != nil {
			return nil, err
		}
		stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
		names := source.Identifier.FindAllString(stem+"\n"+text, -1)
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			counts[name]++
		}
	}
	return counts, nil
}
