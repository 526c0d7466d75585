package search

import (
	"fmt"
	"slices"
)

// passageLines is about the length of a function.
const passageLines = 30

// fileMatch is what a report has in common with a whole file.
type fileMatch struct {
	// These are relative BM25 scores: of its text and its path, for the report and for its title, and of its best passage.
	text, textByTitle, path, pathByTitle, passage float64
	// These are for its path or module in the prose, and anywhere else: 1 over the number of files that it may mean.
	named, namedElsewhere float64
}

// promise decides which files are outlined.
func (m *fileMatch) promise() float64 {
	return m.text + m.passage + 0.5*m.textByTitle + 0.3*(m.path+m.pathByTitle) + m.named + m.namedElsewhere
}

// matchFiles also sets the terms' rarity.
func (s *search) matchFiles() map[*document]*fileMatch {
	q := s.query
	var texts, paths, passages []tally
	var fileOfPassage []*document
	for _, d := range s.files {
		texts = append(texts, q.count(d.words))
		paths = append(paths, q.count(d.pathWords))
		for line := 1; line <= d.lastLine(); line += passageLines {
			passages = append(passages, q.count(d.wordsOn(line, line+passageLines-1)))
			fileOfPassage = append(fileOfPassage, d)
		}
	}
	s.rarity = q.rarityAmong(passages)
	textRarity := q.rarityAmong(texts)
	pathRarity := q.rarityAmong(paths)
	byText := relative(texts, q.weigh(s.stressed, textRarity))
	textByTitle := relative(texts, q.weigh(s.title, textRarity))
	byPath := relative(paths, q.weigh(s.stressed, pathRarity))
	pathByTitle := relative(paths, q.weigh(s.title, pathRarity))

	files := s.fileNames(s.files)
	named := files.namedIn(slices.Concat(s.issue.title, s.issue.prose))
	namedElsewhere := files.namedIn(slices.Concat(s.issue.code, s.issue.trace))
	matches := map[*document]*fileMatch{}
	for i, d := range s.files {
		matches[d] = &fileMatch{
			text: byText[i], textByTitle: textByTitle[i], path: byPath[i], pathByTitle: pathByTitle[i],
			named: named[d], namedElsewhere: namedElsewhere[d],
		}
	}
	for i, relevance := range relative(passages, q.weigh(s.stressed, s.rarity)) {
		match := matches[fileOfPassage[i]]
		match.passage = max(match.passage, relevance)
	}
	return matches
}

// chooseFiles gives the most promising files, as many as may be outlined.
func (s *search) chooseFiles(matches map[*document]*fileMatch) (chosen []*document, err error) {
	promises := make([]float64, len(s.files))
	for i, d := range s.files {
		promises[i] = matches[d].promise()
		for _, frame := range s.Frames {
			if frame.File == d.Path {
				promises[i]++
				break
			}
		}
	}
	if !slices.ContainsFunc(promises, func(promise float64) bool { return promise > 0 }) {
		return nil, ErrNoMatch
	}
	bytes := 0
	for _, i := range descending(promises) {
		if bytes > outlinedBytes {
			s.result.RoutineNotes = append(s.result.RoutineNotes, fmt.Sprintf(
				"Of %d files, only the functions of the %d that match the report best are ranked.",
				len(s.files),
				len(chosen),
			))
			break
		}
		chosen = append(chosen, s.files[i])
		bytes += len(s.files[i].Text)
	}
	return chosen, nil
}
