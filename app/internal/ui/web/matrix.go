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
	Spectrum float64 `json:"spectrum"`
	Blame    float64 `json:"blame"`
	// Tests are indexes of results.
	Tests []int `json:"tests"`
	// Lapsed means that its file has changed since.
	Lapsed bool `json:"lapsed"`
}

// Matrix ranks by all the evidence or, as a lesson would, by the spectrum alone.
func (w *Workbench) Matrix(_ context.Context, bySpectrum bool) (*Matrix, error) {
	q, err := w.latestInquiry()
	if err != nil {
		return nil, err
	}
	w.mutex.Lock()
	ranking, results := q.ranking, q.results
	w.mutex.Unlock()
	scoreOf := func(row MatrixRow) float64 {
		if bySpectrum {
			return row.Spectrum
		}
		return row.Blame
	}
	rows, ties := []MatrixRow{}, map[float64]int{}
	for path, f := range ranking {
		for _, line := range f.lines {
			row := MatrixRow{Path: path, Line: line.Line, Counts: line.Tests.Counts, Spectrum: line.Tests.Spectrum, Blame: line.Score}
			rows = append(rows, row)
			ties[scoreOf(row)]++
		}
	}
	slices.SortFunc(rows, func(a, b MatrixRow) int {
		return cmp.Or(cmp.Compare(scoreOf(b), scoreOf(a)), strings.Compare(a.Path, b.Path), a.Line-b.Line)
	})
	matrix := &Matrix{rows[:min(len(rows), matrixLines)], len(rows)}
	for i := range matrix.Rows {
		row, f := &rows[i], ranking[rows[i].Path]
		if row.Rank, row.Tied = i+1, ties[scoreOf(*row)]; i > 0 && scoreOf(rows[i-1]) == scoreOf(*row) {
			row.Rank = rows[i-1].Rank
		}
		row.Code, row.Tests = excerptOf(f.file, row.Line), testsThatRan(results, f, row.Line)
		row.Lapsed = locked(w, func() bool { return q.hasLapsed(f) })
	}
	return matrix, nil
}
