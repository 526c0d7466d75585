package web

import (
	"context"
	"maps"
	"slices"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
)

// SuspectFile is a file in the tests' ranking.
type SuspectFile struct {
	Path     string    `json:"path"`
	Findings []Finding `json:"findings"`
	// Outdated means that it has changed since the tests ran, so the ranking no longer applies to it.
	Outdated bool `json:"outdated"`
}

// Suspects is the tests' ranking of one text. Its lines' ranks are among all the suspects, in any file.
type Suspects struct {
	Text  string       `json:"text"`
	Lines []ScoredLine `json:"lines"`
	// Signals says, by name, what each signal in the lines' weights measures.
	Signals map[string]string `json:"signals"`
}

type rankedFile struct {
	file     *source.File
	lines    []score.Line
	findings []Finding
	signals  map[string]string
}

func (run *testRun) publishRanking(latest *core.Ranking) {
	ranking := map[string]*rankedFile{}
	tests := latest.Tests()
	latest.EachFile(func(file *source.File, scored report.Scored) {
		path := run.shown(file.Path)
		ranking[path] = &rankedFile{
			file,
			scored.Lines,
			run.project.findingsOfFailure(path, file, scored),
			tests.Signals,
		}
	})
	run.app.change(func() {
		run.updateResults(tests)
		run.ranking = ranking
		run.latest = latest
		run.status.Ranked = run.app.revision
	})
	run.project.compareWithDisk()
}

func (run *testRun) isOutdated(f *rankedFile) bool {
	hash, known := run.hashes[f.file.Path]
	return known && hash != f.file.Hash
}

func (run *testRun) suspectFiles() []SuspectFile {
	files := []SuspectFile{}
	for _, path := range slices.Sorted(maps.Keys(run.ranking)) {
		files = append(files, SuspectFile{path, run.ranking[path].findings, run.isOutdated(run.ranking[path])})
	}
	return files
}

// findingsAt gives a file's findings in both rankings, as either kind can be triaged.
func (p *openProject) findingsAt(path string) []Finding {
	findings := p.fileAt(path).Findings
	if run := p.testRun; run != nil && run.ranking[path] != nil && !run.isOutdated(run.ranking[path]) {
		return slices.Concat(findings, run.ranking[path].findings)
	}
	return findings
}

// Suspects gives the suspect lines of a file, or nil if it has none. It never waits for the reader.
func (a *App) Suspects(_ context.Context, path string) (*Suspects, error) {
	run, err := a.latestRun()
	if err != nil {
		return nil, err
	}
	ranking := locked(a, func() map[string]*rankedFile { return run.ranking })
	f := ranking[path]
	if f == nil {
		return nil, nil
	}
	var scores []float64 // negated, so that the best is first
	for _, other := range ranking {
		for _, line := range other.lines {
			scores = append(scores, -line.Score)
		}
	}
	slices.Sort(scores)
	suspects := &Suspects{Text: f.file.Text, Signals: f.signals}
	for _, line := range f.lines {
		better, _ := slices.BinarySearch(scores, -line.Score)
		suspects.Lines = append(suspects.Lines, ScoredLine{Line: line, Rank: better + 1, Among: len(scores)})
	}
	return suspects, nil
}

// CoveringTests gives the indexes of the tests that ran a suspect line.
func (a *App) CoveringTests(_ context.Context, place Place) ([]int, error) {
	run, err := a.latestRun()
	if err != nil {
		return nil, err
	}
	a.mutex.Lock()
	f := run.ranking[place.Path]
	results := run.results
	a.mutex.Unlock()
	if f == nil {
		return []int{}, nil
	}
	return testsThatRan(results, f, place.Line), nil
}

func testsThatRan(results []result, f *rankedFile, line int) []int {
	indexes := []int{}
	for i, r := range results {
		if _, ran := slices.BinarySearch(r.Lines[f.file.Path], line); ran {
			indexes = append(indexes, i)
		}
	}
	return indexes
}
