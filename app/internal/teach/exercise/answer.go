package exercise

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"bugmap/app/internal/source"
)

// This file reads which line a student names as the faulty one.

// formName also matches what students, systems and editors call a copy of the form.
var formName = regexp.MustCompile(`(?i)^answer(?:(?:[ _.(-].*)?\.(?:txt|md))?$`)

// readAnswers joins the text of every form that was handed in, wherever it lies. A file of the project is none.
func readAnswers(files packed, given handout) (answers string, err error) {
	isProjects := map[string]bool{}
	for name := range given {
		isProjects[path.Base(name)] = path.Base(name) != answerName
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !formName.MatchString(path.Base(name)) || !files[name].isPlain || isProjects[path.Base(name)] {
			continue
		}
		content, err := files[name].read(source.SizeLimit)
		if err != nil {
			return "", fmt.Errorf("%s: %w", name, err)
		}
		if len(content) > source.SizeLimit {
			return "", fmt.Errorf("%s is over %d MiB", name, source.SizeLimit>>20)
		}
		answers += source.Decode(content) + "\n"
	}
	return answers, nil
}

// furtherLine has in one of its groups the second line of a range or a list. After a comma, "and" or a spaced dash, a
// number that words follow is more likely a value.
const furtherLine = `(?:[-–](\d+)|[ \t]*(?:or|(?:[-–,/]|to|or|and)[ \t]*line)[ \t]*(\d+)|` +
	`[ \t]*(?:[-–,/]|to|and)[ \t]*(\d+)[ \t]*(?:$|[-–,/.)]|or|and))?`

var (
	// placePattern has in its groups the text up to the end of a file's name, a line, and any further line.
	placePattern = regexp.MustCompile(
		`(?im)(.*?\.\pL\w*)[*_'"’”\x60]*[ \t]*(?:[:,]?[ \t]*lines?[ \t]*:?|:)[ \t]*(\d+)` + furtherLine,
	)
	// lineBeforeFile matches "line 10 of cart.py".
	lineBeforeFile = regexp.MustCompile(
		`(?i)\blines? +(\d+(?: *(?:[-–,/]|to|or|and) *(?:line +)?\d+)*) +(?:of|in) +(\S+\.\pL\w*)`,
	)
)

// namedPlace is a line of one of the handout's files.
type namedPlace struct {
	file string
	line int
}

func (p namedPlace) String() string { return fmt.Sprintf("%s:%d", p.file, p.line) }

var errNoAnswer = errors.New("no line is named")

// namedLine gives the one place that some answers name. A remark's mention of a file that is not editable, such as a
// test, counts only if there is no other. So does a line that starts with #.
func namedLine(answers string, given handout, editable []string) (namedPlace, error) {
	var written, commented []string
	for text := range strings.Lines(answers) {
		text = lineBeforeFile.ReplaceAllString(strings.TrimSpace(text), "$2:$1.")
		switch {
		case text == "":
		case text[0] != '#':
			written = append(written, text)
		case placePattern.MatchString(text):
			commented = append(commented, text)
		}
	}
	if !slices.ContainsFunc(written, placePattern.MatchString) && len(commented) > 0 {
		written = commented
	}
	if len(written) == 0 {
		return namedPlace{}, errNoAnswer
	}
	places, err := placesIn(written, editable)
	if err == nil && len(places) == 0 {
		places, err = placesIn(written, slices.Sorted(maps.Keys(given)))
	}
	switch {
	case err != nil:
		return namedPlace{}, err
	case len(places) == 0:
		return namedPlace{}, fmt.Errorf("%s has no FILE:LINE of the handout, but %.80q", answerName, written[0])
	case len(places) > 1:
		return namedPlace{}, fmt.Errorf(
			"%s names %d lines, such as %s and %s",
			answerName,
			len(places),
			places[0],
			places[1],
		)
	}
	return places[0], nil
}

// placesIn gives the different places in some files that some lines of text name.
func placesIn(written, files []string) (places []namedPlace, err error) {
	const mostPlaces = 100
	for _, found := range placePattern.FindAllStringSubmatch(strings.Join(written, "\n")+"\n", mostPlaces) {
		meant := filesMeant(found[1], files)
		if len(meant) > 1 {
			return nil, fmt.Errorf("%.80q could be %s", found[1], strings.Join(meant, " or "))
		}
		for _, number := range found[2:] {
			if len(meant) == 0 || number == "" {
				continue
			}
			line, _ := strconv.Atoi(number) // one that is too large is wrong
			if place := (namedPlace{meant[0], line}); !slices.Contains(places, place) {
				places = append(places, place)
			}
		}
	}
	return places, nil
}

// filesMeant gives the files of whose paths a text ends with the most.
func filesMeant(text string, files []string) (meant []string) {
	text = folded(strings.ReplaceAll(text, `\`, "/"))
	most := 0
	for _, file := range files {
		fit := endingFit(text, folded(file))
		if fit > most {
			meant = nil
			most = fit
		}
		if fit == most && fit > 0 {
			meant = append(meant, file)
		}
	}
	return meant
}

// endingFit is 0 unless a text ends with a path or its last parts. A longer ending fits better, and a whole path better
// than an ending as long. Only a whole path may have other folders before it.
func endingFit(text, file string) int {
	for ending, isLeft := file, true; isLeft; _, ending, isLeft = strings.Cut(ending, "/") {
		before, isEnd := strings.CutSuffix(text, ending)
		last, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(before, "./"))
		isPartOfName := unicode.IsLetter(last) || unicode.IsDigit(last) || last == '_'
		switch {
		case !isEnd || isPartOfName:
		case ending == file:
			return 2*len(ending) + 1
		case last != '/':
			return 2 * len(ending)
		}
	}
	return 0
}
