package diagnose

import (
	"cmp"
	"context"
	"maps"
	"math"
	"path"
	"path/filepath"
	"slices"

	"bugmap/app/internal/project/churn"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
)

// Each commit that is followed costs two versions of every suspect file that it changed.
const (
	mostCommitsWithTest  = 100
	mostCommitsBySubject = 40
)

// addPast records the commits that bear on the failing tests, once the suspects are all known.
func (c *collector) addPast(ctx context.Context) {
	if c.ReadHistory == nil || len(c.facts.Failing) == 0 || len(c.facts.Suspects) == 0 {
		return
	}
	c.ShowProgress("Reading the history", 0, 0)
	history := c.ReadHistory(ctx, func(message string) { c.notes.Add("Past commits: %s.", message) })
	if history == nil {
		return
	}
	defer history.Close()
	folder, err := filepath.Rel(history.Top(), c.facts.Root)
	if err != nil {
		c.notes.Add("Past commits are no evidence: %v.", err)
		return
	}
	p := past{collector: c, history: history, folder: filepath.ToSlash(folder)}
	p.indexFunctions()
	for _, commit := range p.chooseCommits() {
		if ctx.Err() != nil {
			return
		}
		p.follow(&commit)
		if len(commit.Paths) > 0 {
			c.facts.Past = append(c.facts.Past, commit)
		}
	}
}

// past ties a history to the suspects.
type past struct {
	*collector
	history *churn.History
	// folder leads from the top of the repository to the project.
	folder string
	// functions has the scorer's index of each function with suspects, by its file and its index in that.
	functions map[*File]map[int]int
}

func (p *past) indexFunctions() {
	p.functions = map[*File]map[int]int{}
	candidates, _ := p.facts.candidates()
	for i, candidate := range candidates {
		file := p.facts.FileOf(i)
		if p.functions[file] == nil {
			p.functions[file] = map[int]int{}
		}
		p.functions[file][file.functions[candidate.Line]] = candidate.Function
	}
}

func (p *past) revisionOf(commit churn.Commit, name string) (revision churn.Revision, isChanged bool) {
	revision, isChanged = commit.Revisions[path.Join(p.folder, name)]
	return revision, isChanged
}

// chooseCommits gives the latest that changed a failing test's file, and those whose subjects match best, by age.
func (p *past) chooseCommits() (chosen []score.PastCommit) {
	failing := p.facts.TestsAt(p.facts.Failing)
	rarities := raritiesOfSubjects(p.history.Commits, failing)
	var bySubject []score.PastCommit
	for age, commit := range p.history.Commits {
		found := score.PastCommit{ID: commit.ID, Age: age, Rarity: rarities[age]}
		found.ChangesTest = slices.ContainsFunc(failing, func(t *Test) bool {
			_, isChanged := p.revisionOf(commit, t.File)
			return isChanged
		})
		if found.ChangesTest && len(chosen) < mostCommitsWithTest {
			chosen = append(chosen, found)
		} else if found.Rarity > 0 && len(commit.Revisions) > 0 {
			bySubject = append(bySubject, found)
		}
	}
	slices.SortStableFunc(bySubject, func(a, b score.PastCommit) int { return cmp.Compare(b.Rarity, a.Rarity) })
	chosen = append(chosen, bySubject[:min(len(bySubject), mostCommitsBySubject)]...)
	slices.SortFunc(chosen, func(a, b score.PastCommit) int { return a.Age - b.Age })
	return chosen
}

// raritiesOfSubjects gives the Rarity of each commit.
func raritiesOfSubjects(commits []churn.Commit, failing []*Test) []float64 {
	wanted := map[string]int{}
	for _, t := range failing {
		maps.Copy(wanted, source.TermsOf(t.name()))
	}
	delete(wanted, "test")
	delete(wanted, "fix")
	commitsWith := map[string][]int{}
	for i, commit := range commits {
		for term := range source.TermsOf(commit.Subject) {
			if wanted[term] > 0 {
				commitsWith[term] = append(commitsWith[term], i)
			}
		}
	}
	rarities := make([]float64, len(commits))
	for _, term := range slices.Sorted(maps.Keys(commitsWith)) { // so that the sums are the same in every run
		for _, i := range commitsWith[term] {
			rarities[i] += math.Log(float64(len(commits)) / float64(len(commitsWith[term])))
		}
	}
	return rarities
}

// follow finds what a commit changed among the suspects.
func (p *past) follow(found *score.PastCommit) {
	commit := p.history.Commits[found.Age]
	for name := range commit.Revisions {
		if p.Scan.Plugins.ForFile(name) != nil {
			found.Files++
		}
	}
	found.Files = max(found.Files, 1)
	for file, functions := range p.functions {
		revision, isChanged := p.revisionOf(commit, file.Path)
		if !isChanged {
			continue
		}
		found.Paths = append(found.Paths, file.Path)
		for _, line := range p.history.LinesNear(revision, file.File) {
			suspect, isSuspect := file.SuspectAt(line)
			if isSuspect {
				found.Candidates = append(found.Candidates, suspect)
			}
			// The code outside functions is no unit, so a change to some of it says nothing of the rest.
			function, hasSuspects := functions[file.functions[line]]
			if isSuspect || hasSuspects && file.functions[line] >= 0 {
				found.Functions = append(found.Functions, function)
			}
		}
	}
	slices.Sort(found.Paths)
	slices.Sort(found.Candidates)
	slices.Sort(found.Functions)
	found.Functions = slices.Compact(found.Functions)
}
