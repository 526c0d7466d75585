package core

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"

	"bugmap/app/internal/like"
	"bugmap/app/internal/project"
	"bugmap/app/internal/project/vcs"
	"bugmap/app/internal/repair"
	"bugmap/app/internal/source"
)

// fileAndLine tells FILE:LINE from a commit.
var fileAndLine = regexp.MustCompile(`^(.+):(\d{1,9})$`)

// addLike gives some options the places that resemble the request's known fault.
func (p *Plan) addLike(ctx context.Context, code *sources, options *repair.Options) (err error) {
	const mostExamples = 20
	var examples []like.Example
	var tooLarge []string
	if found := fileAndLine.FindStringSubmatch(p.request.Like); found != nil {
		line, _ := strconv.Atoi(found[2]) // it is a few digits
		examples, err = p.exampleAt(ctx, found[1], line)
	} else {
		examples, tooLarge, err = p.examplesOfCommit(ctx, p.request.Like)
	}
	switch {
	case err != nil:
		return err
	case len(examples) == 0 && len(tooLarge) > 0:
		return fmt.Errorf("%s makes no small change to code: %s", p.request.Like, describeTooLarge(tooLarge))
	case len(examples) == 0:
		return fmt.Errorf("%s makes no small change to code, apart from tests, new files, comments and indentation: "+
			"name a line of the fault as FILE:LINE", p.request.Like)
	case len(examples) > mostExamples:
		return fmt.Errorf("%s changes %d places, and at most %d are compared: name one as FILE:LINE",
			p.request.Like, len(examples), mostExamples)
	case len(tooLarge) > 0:
		options.Notes = append(options.Notes, "Part of the commit was left out: "+describeTooLarge(tooLarge)+".")
	}
	options.Like = append([]like.Place{}, like.Find(code.files, examples)...)
	return ctx.Err()
}

func describeTooLarge(places []string) string {
	subject := "its change at " + places[0] + " is"
	if len(places) > 1 {
		subject = fmt.Sprintf("its changes at %s and %d more are", places[0], len(places)-1)
	}
	return subject + " too large to be taken for one fault, so name a line of that as FILE:LINE"
}

func (p *Plan) readSource(name string) (*source.File, error) {
	file, skip := source.Location{Root: p.Root, Name: name, Path: name}.Read()
	if file == nil {
		return nil, fmt.Errorf("%s cannot be read: %s", p.Shown(name), skip.Note())
	}
	if p.core.plugins.ForFile(name) == nil {
		return nil, fmt.Errorf("%s is in no language that bugmap has a plugin for", p.Shown(name))
	}
	return file, nil
}

// exampleAt takes an uncommitted change at the line for its fix, and else the line for the fault.
func (p *Plan) exampleAt(ctx context.Context, shown string, line int) ([]like.Example, error) {
	if !filepath.IsAbs(shown) {
		shown = filepath.Join(p.request.Here, shown)
	}
	if !p.Holds(shown) {
		return nil, fmt.Errorf("%s is not in the project, which is %s", shown, p.Root)
	}
	name := project.NameIn(p.Root, project.RealPathOf(shown))
	file, err := p.readSource(name)
	if err != nil {
		return nil, err
	}
	fixes, err := p.uncommittedFixes(ctx, file)
	if err != nil {
		p.core.Notice(fmt.Sprintf("uncommitted changes were not looked for: %v", err))
	}
	for _, e := range fixes {
		if e.First <= line && line <= e.Last {
			e.Name = fmt.Sprintf("%s:%d as it was before the change", p.Shown(name), line)
			return []like.Example{e}, nil
		}
	}
	e, err := like.At(ctx, p.core.plugins, file, line)
	e.Name = fmt.Sprintf("%s:%d", p.Shown(name), line)
	return []like.Example{e}, err
}

// uncommittedFixes compares a file with what it was before bugmap's latest patch of it, or else with HEAD.
func (p *Plan) uncommittedFixes(ctx context.Context, file *source.File) ([]like.Example, error) {
	journal, err := p.core.journal(p.Root)
	if err != nil {
		return nil, err
	}
	before := journal.BeforeLatest(file)
	if before == nil {
		head, err := vcs.At(p.Root, "HEAD")
		if errors.Is(err, vcs.ErrNoRepository) || errors.Is(err, vcs.ErrNoCommits) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		defer head.Close()
		before, _, err = head.Before(file.Path, []byte(file.Stored()))
		if err != nil {
			return nil, err
		}
	}
	fix, err := like.OfFix(ctx, p.core.plugins, source.New(file.Path, before), file)
	return fix.Examples, err
}

// examplesOfCommit also gives the places of the changes that are too large to be examples.
func (p *Plan) examplesOfCommit(
	ctx context.Context,
	revision string,
) (examples []like.Example, tooLarge []string, err error) {
	repository, err := vcs.OpenRepository(p.Root)
	if err != nil {
		return nil, nil, fmt.Errorf("%s is not FILE:LINE, and can be no commit: %w", revision, err)
	}
	defer repository.Close()
	commit, err := repository.CommitAt(ctx, revision)
	if err != nil {
		return nil, nil, err
	}
	changes, err := commit.ChangesWithRenames(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, change := range changes {
		name := project.NameIn(p.Root, filepath.Join(repository.Top, change.Path))
		if p.core.plugins.ForFile(name) == nil || p.isTestFile(name) {
			continue
		}
		fix, err := p.fixOfChange(ctx, change, name)
		if err != nil {
			return nil, nil, err
		}
		for _, e := range fix.Examples {
			e.Name = fmt.Sprintf("%s:%d as it was before %.9s", p.Shown(name), e.Line(), commit.ID)
			examples = append(examples, e)
		}
		for _, line := range fix.TooLarge {
			tooLarge = append(tooLarge, fmt.Sprintf("%s:%d", p.Shown(name), line))
		}
	}
	return examples, tooLarge, nil
}

func (p *Plan) fixOfChange(ctx context.Context, change vcs.Change, name string) (like.Fix, error) {
	oldText, newText, err := change.Contents(source.SizeLimit)
	if err != nil {
		return like.Fix{}, err
	}
	before := source.New(name, []byte(oldText))
	after := source.New(name, []byte(newText))
	if before.HoldsSettings() || after.HoldsSettings() { // a preview would quote it
		return like.Fix{}, nil
	}
	fix, err := like.OfFix(ctx, p.core.plugins, before, after)
	if now, unreadable := p.readSource(name); unreadable == nil {
		fix.Follow(before, after, now)
	}
	return fix, err
}
