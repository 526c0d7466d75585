// Package search finds the functions that a bug report is about. It measures what they have in common with it, and
// package score weighs that. It runs no model.
//
// It counts the report's terms in every file, which is quick, and outlines only the files that match best. So it needs no
// index but the cache of outlines.
package search

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"bugmap/app/internal/project/vcs"
	"bugmap/app/internal/source"
	"bugmap/app/internal/store/cache"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

const (
	// IssueLimit is the most bytes of a report: 16 times what GitHub takes.
	IssueLimit = 1 << 20
	// outlinedBytes is how much source is divided into functions: some 55,000 lines.
	outlinedBytes = 2 << 20
)

// The reasons that a report finds nothing.
var (
	ErrEmpty   = errors.New("the report has no words, apart from a template, versions or quoted mail")
	ErrTooLong = fmt.Errorf("the report is over %d MiB: keep only the part about the bug", IssueLimit>>20)
	ErrNoMatch = errors.New("no word of the report is in this code: " +
		"add a name, a message or a stack trace, or look in another folder")
)

// Request is a report, and where to look.
type Request struct {
	Issue string
	// Frames are those of any stack trace, innermost first.
	Frames []sdk.Frame
	// Files may hold the fault, and Tests only point to it. All must have a language plugin.
	Files, Tests []*source.File
	// Commits are the latest ones, if any. Folder is what the paths in them have before those of the files.
	Commits []vcs.Commit
	Folder  string
}

// Searcher searches one project. It keeps the words of the last search's files, for those that the next one has too. It
// is not safe for concurrent use, even with its results.
type Searcher struct {
	host       *plugins.Host
	store      *cache.Store
	vocabulary *vocabulary
	documents  map[*source.File]*document
}

// New takes a store that may be nil.
func New(host *plugins.Host, store *cache.Store) *Searcher {
	return &Searcher{host: host, store: store, vocabulary: newVocabulary()}
}

// search is the state of one request.
type search struct {
	*Searcher
	Request
	issue *issue
	query *query
	// all has every word of the report, and stressed has those of its title, prose and backticks again.
	all, stressed, title []word
	files, tests         []*document
	extensions           map[string]bool
	// rarity is that of each term among passages as long as a function.
	rarity []float64
	result *Result
}

// CheckIssue fails for a report that no project can match.
func CheckIssue(text string) error {
	if len(text) > IssueLimit {
		return ErrTooLong
	}
	if len(parseIssue(text).lines()) == 0 {
		return ErrEmpty
	}
	return nil
}

// Search ranks the functions of the files that match a report best.
func (s *Searcher) Search(ctx context.Context, request Request) (*Result, error) {
	if err := CheckIssue(request.Issue); err != nil {
		return nil, err
	}
	run := s.begin(request)
	matches := run.matchFiles()
	chosen, err := run.chooseFiles(matches)
	if err != nil {
		return nil, err
	}
	if err := run.outline(ctx, chosen); err != nil {
		return nil, err
	}
	r := run.result
	r.addUnits(chosen)
	if len(r.units) == 0 {
		return nil, ErrNoMatch
	}
	run.matchWords(matches)
	run.matchMentions(matches)
	run.matchTests()
	run.noteNamedTests()
	if err := run.matchCommits(ctx); err != nil {
		r.Notes = append(r.Notes, fmt.Sprintf("Past commits are no evidence: %v.", err))
	}
	run.matchCalls()
	r.rank(s.host.Conventions().GeneratedFiles)
	return r, ctx.Err()
}

func (s *Searcher) begin(request Request) *search {
	run := &search{Searcher: s, Request: request, issue: parseIssue(request.Issue), extensions: map[string]bool{}}
	for _, file := range request.Files {
		run.extensions[path.Ext(file.Path)] = true
	}
	earlier := s.documents
	s.documents = map[*source.File]*document{}
	documentsOf := func(files []*source.File) (documents []*document) {
		for _, file := range files {
			d := earlier[file]
			if d == nil {
				d = s.vocabulary.newDocument(file)
			}
			s.documents[file] = d
			documents = append(documents, d)
		}
		return documents
	}
	run.files = documentsOf(request.Files)
	run.tests = documentsOf(request.Tests)
	run.all = run.wordsOf(run.issue.lines())
	run.title = run.wordsOf(run.issue.title)
	run.stressed = slices.Concat(
		run.all,
		run.title,
		run.title,
		run.wordsOf(run.issue.quoted),
		run.wordsOf(run.issue.prose),
	)
	run.query = newQuery(s.vocabulary, run.all)
	run.result = newResult(run.query)
	return run
}

// dottedEnd matches what may be a file's extension, with the parenthesis of a call.
var dottedEnd = regexp.MustCompile(`\.\w+\(?`)

// wordsOf leaves out the extensions of the project's files: a report on flag.go is not about going.
func (s *search) wordsOf(lines []string) []word {
	text := dottedEnd.ReplaceAllStringFunc(strings.Join(lines, "\n"), func(end string) string {
		if s.extensions[end] {
			return " "
		}
		return end
	})
	return s.vocabulary.wordsOf(text)
}

// outline divides the documents that no earlier search did. One that its plugin fails on is all one unit.
func (s *search) outline(ctx context.Context, documents []*document) error {
	outlines := make([]*sdk.Outline, len(documents))
	failures := make([]error, len(documents))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, d := range documents {
		if d.outline == nil {
			group.Go(func() error {
				outlines[i], failures[i] = Outline(ctx, s.host.ForFile(d.Path), s.store, d.Text)
				return ctx.Err()
			})
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, d := range documents {
		if failures[i] != nil {
			outlines[i] = &sdk.Outline{}
			s.result.Notes = append(s.result.Notes, fmt.Sprintf("%s was searched as a whole: %v.", d.Path, failures[i]))
		}
		if d.outline == nil {
			s.vocabulary.divide(d, outlines[i])
		}
	}
	return nil
}
