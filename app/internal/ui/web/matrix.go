package web

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"bugmap/app/internal/score/spectrum"
)

const matrixLines = 50

// Matrix is the hottest lines, and the tests that ran each.
type Matrix struct {
	Rows []MatrixRow `json:"rows"`
	// Suspects counts the lines that have a row and those that do not.
	Suspects int `json:"suspects"`
}

// MatrixRow is one suspect line.
type MatrixRow struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Code string `json:"code"`
	// Tied lines share this rank, counting this one and any that have no row.
	Rank int `json:"rank"`
	Tied int `json:"tied"`
	spectrum.Counts
	Spectrum       float64 `json:"spectrum"`
	Suspiciousness float64 `json:"suspiciousness"`
	// Tests are indexes of results.
	Tests []int `json:"tests"`
	// Outdated means that its file has changed since.
	Outdated bool `json:"outdated"`
}

// Matrix ranks by all the evidence or, as a lesson would, by the spectrum alone.
func (a *App) Matrix(_ context.Context, bySpectrum bool) (*Matrix, error) {
	run, err := a.latestRun()
	if err != nil {
		return nil, err
	}
	a.mutex.Lock()
	ranking := run.ranking
	results := run.results
	a.mutex.Unlock()
	scoreOf := func(row MatrixRow) float64 {
		if bySpectrum {
			return row.Spectrum
		}
		return row.Suspiciousness
	}
	rows := []MatrixRow{}
	ties := map[float64]int{}
	for path, f := range ranking {
		for _, line := range f.lines {
			row := MatrixRow{
				Path:           path,
				Line:           line.Line,
				Counts:         line.Tests.Counts,
				Spectrum:       line.Tests.Spectrum,
				Suspiciousness: line.Score,
			}
			rows = append(rows, row)
			ties[scoreOf(row)]++
		}
	}
	slices.SortFunc(rows, func(a, b MatrixRow) int {
		return cmp.Or(cmp.Compare(scoreOf(b), scoreOf(a)), strings.Compare(a.Path, b.Path), a.Line-b.Line)
	})
	matrix := &Matrix{rows[:min(len(rows), matrixLines)], len(rows)}
	for i := range matrix.Rows {
		row := &rows[i]
		f := ranking[rows[i].Path]
		row.Rank = i + 1
		row.Tied = ties[scoreOf(*row)]
		if i > 0 && scoreOf(rows[i-1]) == scoreOf(*row) {
			row.Rank = rows[i-1].Rank
		}
		row.Code = excerptOf(f.file, row.Line)
		row.Tests = testsThatRan(results, f, row.Line)
		row.Outdated = locked(a, func() bool { return run.isOutdated(f) })
	}
	return matrix, nil
}
