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

// BlamedFile is a file in the tests' ranking.
type BlamedFile struct {
	Path     string    `json:"path"`
	Findings []Finding `json:"findings"`
	// Lapsed means that it has changed since the tests ran, so that the ranking says nothing of it.
	Lapsed bool `json:"lapsed"`
}

// Blame is the tests' ranking of one text. Its lines' ranks are among all the suspects, in any file.
type Blame struct {
	Text  string       `json:"text"`
	Lines []ScoredLine `json:"lines"`
	// Signals says, by name, what each signal in the lines' weights goes by.
	Signals map[string]string `json:"signals"`
}

type blamedFile struct {
	file     *source.File
	lines    []score.Line
	findings []Finding
}

func (q *inquiry) publishRanking(latest *core.Ranking) {
	ranking, tests := map[string]*blamedFile{}, latest.Tests()
	latest.EachFile(func(file *source.File, scored report.Scored) {
		path := q.shown(file.Path)
		ranking[path] = &blamedFile{file, scored.Lines, q.project.findingsOfFailure(path, file, scored)}
	})
	q.bench.change(func() {
		q.adopt(tests)
		q.ranking, q.status.Ranked = ranking, q.bench.revision
	})
	q.project.compareWithDisk()
}

func (q *inquiry) hasLapsed(f *blamedFile) bool {
	hash, known := q.hashes[f.file.Path]
	return known && hash != f.file.Hash
}

func (q *inquiry) blamedFiles() []BlamedFile {
	files := []BlamedFile{}
	for _, path := range slices.Sorted(maps.Keys(q.ranking)) {
		files = append(files, BlamedFile{path, q.ranking[path].findings, q.hasLapsed(q.ranking[path])})
	}
	return files
}

// findingsAt gives a file's findings in both rankings, as either kind can be triaged.
func (p *openProject) findingsAt(path string) []Finding {
	findings := p.fileAt(path).Findings
	if q := p.inquiry; q != nil && q.ranking[path] != nil && !q.hasLapsed(q.ranking[path]) {
		return slices.Concat(findings, q.ranking[path].findings)
	}
	return findings
}

// Blame gives the suspect lines of a file, or nil if it has none. It never waits for the reader.
func (w *Workbench) Blame(_ context.Context, path string) (*Blame, error) {
	q, err := w.latestInquiry()
	if err != nil {
		return nil, err
	}
	ranking := locked(w, func() map[string]*blamedFile { return q.ranking })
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
	blame := &Blame{Text: f.file.Text, Signals: score.FailureWeights.Meanings()}
	for _, line := range f.lines {
		better, _ := slices.BinarySearch(scores, -line.Score)
		blame.Lines = append(blame.Lines, ScoredLine{Line: line, Rank: better + 1, Among: len(scores)})
	}
	return blame, nil
}

// Behind gives the indexes of the tests that ran a suspect line.
func (w *Workbench) Behind(_ context.Context, place Place) ([]int, error) {
	q, err := w.latestInquiry()
	if err != nil {
		return nil, err
	}
	w.mutex.Lock()
	f, results := q.ranking[place.Path], q.results
	w.mutex.Unlock()
	if f == nil {
		return []int{}, nil
	}
	return testsThatRan(results, f, place.Line), nil
}

func testsThatRan(results []result, f *blamedFile, line int) []int {
	indexes := []int{}
	for i, r := range results {
		if _, ran := slices.BinarySearch(r.Lines[f.file.Path], line); ran {
			indexes = append(indexes, i)
		}
	}
	return indexes
}
