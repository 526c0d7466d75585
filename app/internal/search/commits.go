package search

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"bugmap/app/internal/project"
	"bugmap/app/internal/project/churn"
	"bugmap/app/internal/project/vcs"
	"bugmap/app/internal/source"
)

// LatestCommits gives the commits of a [Request]: the latest from one back. A shallow clone has fewer.
func LatestCommits(ctx context.Context, repository *vcs.Repository, from string) (commits []vcs.Commit, err error) {
	const most = 2000
	err = repository.Walk(ctx, from, func(commit vcs.Commit) (bool, error) {
		commits = append(commits, commit)
		return len(commits) < most, nil
	})
	return commits, err
}

// matchCommits finds the commits whose messages match the report best, and credits the code that they changed.
func (s *search) matchCommits(ctx context.Context) error {
	const mostCommits, messageBytes = 25, 600
	var messages []tally
	for _, commit := range s.Commits {
		messages = append(
			messages,
			s.query.count(s.vocabulary.wordsOf(commit.Message[:min(len(commit.Message), messageBytes)])),
		)
	}
	rarity := s.query.rarityAmong(messages)
	relevance := relative(messages, s.query.weigh(s.stressed, rarity))
	floats.Add(relevance, relative(messages, s.query.weigh(s.title, rarity)))
	relevance = againstBest(relevance)
	for place, i := range best(relevance, mostCommits) {
		if err := s.creditCommit(ctx, s.Commits[i], relevance[i]*relevance[i]/math.Sqrt(float64(place+1))); err != nil {
			return err
		}
	}
	return nil
}

// creditCommit gives nothing for a bulk edit.
func (s *search) creditCommit(ctx context.Context, commit vcs.Commit, credit float64) error {
	const mostChanges, sizeLimit = 50, 512 << 10
	r := s.result
	changes, err := commit.ChangesUpTo(ctx, mostChanges)
	if errors.Is(err, vcs.ErrTooManyChanges) {
		return nil
	} else if err != nil {
		return err
	}
	changes = slices.DeleteFunc(changes, func(change vcs.Change) bool {
		return s.host.ForFile(change.Path) == nil || project.LooksLikeTestCode(change.Path)
	})
	for _, change := range changes {
		name, isInside := strings.CutPrefix(change.Path, s.Folder)
		d := r.documents[name]
		if d == nil || !isInside {
			continue
		}
		for _, u := range d.units {
			r.matchOf(u).FileChanged += credit / float64(len(changes))
		}
		before, after, err := change.Contents(sizeLimit)
		if err != nil {
			return err
		}
		lines := churn.LinesNear(source.Decode([]byte(before)), source.Decode([]byte(after)), d.File)
		r.creditLines(d, lines, commit.ID, credit/math.Sqrt(float64(len(changes))))
	}
	return nil
}

func (r *Result) creditLines(d *document, lines []int, commit string, credit float64) {
	changed := map[*unit]bool{}
	for _, line := range lines {
		if u := r.unitAt(d.Path, line); u != nil {
			changed[u] = true
			r.changed[Place{d.Path, line}] = true
		}
	}
	for u := range changed {
		match := r.matchOf(u)
		share := credit / math.Sqrt(float64(len(changed)))
		if share > match.Changed {
			match.Commit = commit
		}
		match.Changed += share
	}
}
