package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"bugmap/app/internal/project"
	"bugmap/app/internal/project/vcs"
	"bugmap/app/internal/repair"
	"bugmap/app/internal/search"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
)

// IssueLimit is the most bytes of a bug report.
const IssueLimit = search.IssueLimit

// issueText gives "" if there is no bug report.
func (r TestRequest) issueText() (string, error) {
	if r.About == "" && r.Issue == "" {
		return "", nil
	}
	text, err := search.Decode(r.Issue)
	if err != nil {
		return "", err
	}
	text = strings.TrimSpace(r.About + "\n" + text)
	return text, search.CheckIssue(text)
}

// sources is the project's code, as a search by a bug report or by a known fault reads it.
type sources struct {
	// files may hold the fault.
	files, tests []*source.File
	skipped      []source.Skip
	// excluded counts the files that bugmap's ignore files match.
	excluded int
}

// readSources leaves out the files that may hold keys, as a diagnosis does.
func (p *Plan) readSources(ctx context.Context) (*sources, error) {
	workspace, err := p.request.Workspace.Around(p.Named()...)
	if err != nil {
		return nil, err
	}
	isExcluded, err := workspace.Excluder(p.Named(), p.core.Notice)
	if err != nil {
		return nil, err
	}
	read := &sources{}
	for _, name := range p.Files {
		isTest := p.isTestFile(name)
		if p.core.plugins.ForFile(name) == nil || !isTest && !p.InScope(name) {
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if !isTest && isExcluded(filepath.Join(p.Root, name)) {
			read.excluded++
			continue
		}
		file, skip := source.Location{Root: p.Root, Name: name, Path: name, Unnamed: !p.NamesFile(name)}.Read()
		switch {
		case file != nil && isTest:
			read.tests = append(read.tests, file)
		case file != nil:
			read.files = append(read.files, file)
		case !isTest && skip.Reason != source.Empty:
			read.skipped = append(read.skipped, skip)
		}
	}
	if len(read.files) == 0 {
		return nil, errors.New("there is no source here to search, apart from tests and what is ignored")
	}
	return read, nil
}

func (p *Plan) isTestFile(name string) bool {
	return project.LooksLikeTestCode(name) || testrun.IsTestCode(p.Suites, name)
}

// notes name a few of the files that were skipped, and count the rest.
func (s *sources) notes() (notes []string) {
	const mostNamed = 3
	for _, skip := range s.skipped[:min(mostNamed, len(s.skipped))] {
		notes = append(notes, fmt.Sprintf("%s was not searched (%s).", skip.Path, skip.Note()))
	}
	if more := len(s.skipped) - mostNamed; more > 0 {
		notes = append(notes, fmt.Sprintf("Files like those that were not searched either: %d.", more))
	}
	if s.excluded > 0 {
		notes = append(notes, fmt.Sprintf("bugmap's ignore file keeps %s out of the search, unless you name them.",
			english.Plural(s.excluded, "file", "")))
	}
	return notes
}

// addSearches gives some options the results of the request's bug report and known fault. A report that matches
// nothing is an error only if there is no other evidence.
func (p *Plan) addSearches(ctx context.Context, options *repair.Options, runsTests bool) error {
	options.ShowProgress("Searching the code", 0, 0)
	code, err := p.readSources(ctx)
	if err != nil {
		return err
	}
	options.Notes = slices.Concat(options.Notes, code.notes())
	if p.request.Issue != "" {
		options.Issue, err = p.searchIssue(ctx, code)
	}
	if errors.Is(err, search.ErrNoMatch) && (runsTests || len(p.trace) > 0 || p.request.Like != "") {
		options.Notes = append(options.Notes, "The report is no evidence, as none of its words is in this code.")
		err = nil
	}
	if p.request.Like != "" && err == nil {
		err = p.addLike(ctx, code, options)
	}
	return err
}

// searchIssue takes the frames of a separate trace before those of the report.
func (p *Plan) searchIssue(ctx context.Context, code *sources) (*search.Result, error) {
	frames, err := p.Frames(ctx, p.core.plugins, p.request.Issue, p.core.Notice)
	if err != nil {
		return nil, err
	}
	request := search.Request{
		Issue: p.request.Issue, Frames: slices.Concat(p.trace, frames), Files: code.files, Tests: code.tests,
	}
	repository, err := p.openHistory(ctx, &request)
	if repository != nil {
		defer repository.Close()
	}
	if err != nil && ctx.Err() == nil {
		p.core.Notice(fmt.Sprintf("ranking with part of the history, or none: %v", err))
	}
	return search.New(p.core.plugins, p.core.Cache()).Search(ctx, request)
}

// openHistory gives a request its commits. The repository may be nil, and must stay open while they are in use.
func (p *Plan) openHistory(ctx context.Context, request *search.Request) (*vcs.Repository, error) {
	if p.core.options.NoHistory {
		return nil, nil
	}
	repository, err := vcs.OpenRepository(p.Root)
	if errors.Is(err, vcs.ErrNoRepository) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	head, err := repository.Head()
	if head == "" || err != nil {
		return repository, err
	}
	folder, relErr := filepath.Rel(repository.Top, p.Root)
	if folder != "." {
		request.Folder = filepath.ToSlash(folder) + "/"
	}
	request.Commits, err = search.LatestCommits(ctx, repository, head)
	return repository, cmp.Or(relErr, err)
}
