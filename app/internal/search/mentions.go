package search

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// wordSet is a set of words.
type wordSet map[word]bool

func setOf(lists ...[]word) wordSet {
	set := wordSet{}
	for _, w := range slices.Concat(lists...) {
		set[w] = true
	}
	return set
}

// matchMentions finds what the report names or quotes exactly.
func (s *search) matchMentions(files map[*document]*fileMatch) {
	r := s.result
	inTitle := setOf(s.title)
	inCode := setOf(s.wordsOf(s.issue.code))
	asCode := setOf(
		s.wordsOf(s.issue.quoted),
		slices.DeleteFunc(slices.Concat(s.title, s.wordsOf(s.issue.prose)), s.isEnglish),
	)
	written := strings.Join(slices.Concat(s.issue.title, s.issue.prose, s.issue.code), "\n")
	called := calledNames(written)
	qualified := qualifiedPairs(written)
	titleWords := plainWords(strings.Join(s.issue.title, "\n"))
	for i, u := range r.units {
		mentions := &r.matches[i].Mentions
		certainty := 1 / math.Sqrt(float64(max(len(r.definitions[u.nameWord]), 1)))
		if inTitle[u.nameWord] {
			mentions.NameInTitle = certainty
		}
		if asCode[u.nameWord] {
			mentions.NameAsCode = certainty
		}
		if called[u.name] {
			mentions.NameCalled = certainty
		}
		stem := source.Stem(u.document.Path)
		owner := strings.ToLower(u.owner)
		mentions.Qualified = qualified[[2]string{owner, u.name}] || qualified[[2]string{stem, u.name}]
		mentions.FileInTitle = titleWords[stem]
		mentions.OwnerInTitle = inTitle[u.ownerWord]
		mentions.OwnerInCode = inCode[u.ownerWord]
		mentions.File = files[u.document].named
	}
	s.matchFrames()
	s.matchPlaces()
	s.matchQuotations()
	s.matchMessages()
}

// plainWords gives a text's words in lower case, without those of paths, which may be a library's.
func plainWords(text string) map[string]bool {
	words := map[string]bool{}
	for field := range strings.FieldsSeq(strings.ToLower(text)) {
		if strings.ContainsAny(field, `/\`) {
			continue
		}
		for w := range source.EachWord(field) {
			words[w] = true
		}
	}
	return words
}

func calledNames(text string) map[string]bool {
	names := map[string]bool{}
	for name, end := range source.EachWord(text) {
		if strings.HasPrefix(text[end:], "(") {
			names[name] = true
		}
	}
	return names
}

// qualifiedPairs finds each name that stands after another, as in Cart.total, cart().total, Cart#total or cart::total.
// The first is in lower case, since a variable is often named after its type.
func qualifiedPairs(text string) map[[2]string]bool {
	pairs := map[[2]string]bool{}
	previous := ""
	previousEnd := 0
	for name, end := range source.EachWord(text) {
		between := strings.TrimPrefix(text[previousEnd:end-len(name)], "()")
		if previous != "" && slices.Contains([]string{".", "#", "::", "->"}, between) {
			pairs[[2]string{strings.ToLower(previous), name}] = true
		}
		previous = name
		previousEnd = end
	}
	return pairs
}

// isEnglish is false for a word that only code would have, such as max_size or maxSize.
func (s *search) isEnglish(w word) bool {
	spelling := s.vocabulary.spellings[w]
	return !strings.Contains(spelling, "_") && !strings.ContainsAny(spelling[1:], "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
}

func (s *search) matchFrames() {
	r := s.result
	place := 0
	for _, frame := range s.Frames {
		u := r.unitOfFrame(frame)
		if u == nil {
			continue
		}
		if r.unitAt(frame.File, frame.Line) == u {
			r.cited[Place{frame.File, frame.Line}] = true
		}
		if mentions := &r.matchOf(u).Mentions; mentions.Frame == 0 {
			place++
			mentions.Frame = place
		}
	}
}

// unitOfFrame goes by the function's name where it can, since a report is often of another version.
func (r *Result) unitOfFrame(frame sdk.Frame) *unit {
	d := r.documents[frame.File]
	if d == nil {
		return nil
	}
	found := r.unitAt(frame.File, frame.Line)
	nearest := math.MaxInt
	for _, u := range d.units {
		distance := max(u.lines[0]-frame.Line, frame.Line-u.lines[len(u.lines)-1], 0)
		if u.name != "" && strings.HasSuffix("."+frame.Function, "."+u.name) && distance < nearest {
			found = u
			nearest = distance
		}
	}
	return found
}

// citation is a path with a line's number, as in a link or in words. lineOfFile has them the other way round.
var (
	citation   = regexp.MustCompile(`([\w./\\@-]+\.\w+)(?:#L|:|\x60?,? (?:at |on |around |near |\()?[Ll]ine )(\d{1,6})`)
	lineOfFile = regexp.MustCompile(`\b[Ll]ine (\d{1,6}) (?:of|in) \x60?([\w./\\@-]+\.\w+)`)
)

// frameWithoutFolder is a frame of the JVM, whose file's name alone may be that of any library's class.
var frameWithoutFolder = regexp.MustCompile(`\w\(\w+\.\w+:\d+\)`)

// matchPlaces finds the lines that the report cites outside its stack traces.
func (s *search) matchPlaces() {
	r := s.result
	files := s.fileNames(s.files)
	code := map[*document][]string{} // a log may cite one file thousands of times
	for _, text := range slices.DeleteFunc(s.issue.lines(), frameWithoutFolder.MatchString) {
		for _, found := range citation.FindAllStringSubmatch(lineOfFile.ReplaceAllString(text, "$2:$1"), -1) {
			number, _ := strconv.Atoi(found[2]) // it is a few digits
			for _, d := range files.meantBy(found[1]) {
				if code[d] == nil && d.outline != nil {
					code[d] = d.CodeLines(d.outline)
				}
				line := codeLineFrom(code[d], number)
				u := r.unitAt(d.Path, line)
				isFrame := strings.Contains(text, found[1]+":"+found[2]+" in ")
				if u == nil || isFrame {
					continue
				}
				mentions := &r.matchOf(u).Mentions
				if mentions.Frame == 0 {
					r.cited[Place{d.Path, line}] = true
					mentions.Place = true
				}
				if mentions.Frame <= 1 { // a path and a line alone pass for a trace of one frame
					mentions.Share = max(mentions.Share, s.issue.shareOf(text))
				}
			}
		}
	}
}

// codeLineFrom gives the line that is meant by citing a comment or a blank line: the code that follows it closely.
func codeLineFrom(code []string, cited int) int {
	const mostLines = 5
	if cited < 1 {
		return cited
	}
	for line := cited; line <= cited+mostLines && line < len(code); line++ {
		if source.Identifier.MatchString(code[line]) {
			return line
		}
	}
	return cited
}
