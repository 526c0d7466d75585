package hindsight

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/lab/stats"
	"bugmap/app/internal/report"
)

// Version is that of the JSON of a Result, which docs/formats.md describes.
const Version = 1

var (
	linePercents   = []int{1, 5, 20}
	functionCounts = []int{20, 100}
)

// leadPercent is the share of the lines at which the scan is compared with each other method.
const leadPercent = 5

// Result is the evaluation of one old commit.
type Result struct {
	Version   int    `json:"version"`
	Model     string `json:"model"`
	Device    string `json:"device"`
	Probe     string `json:"probe,omitempty"`
	ProbeHash string `json:"probe_sha256,omitempty"`
	// Commit was scanned, with HistoryCommits of history, and the fixes up to End count.
	Commit         string `json:"commit"`
	End            string `json:"end"`
	HistoryCommits int    `json:"history_commits"`
	Files          int    `json:"files"`
	FilesLeftOut   int    `json:"files_left_out"`
	Functions      int    `json:"functions"`
	Lines          int    `json:"lines"`
	Faults         int    `json:"faults"`
	// Large fixes change too much to point at a fault. Those Elsewhere change no line that was scanned.
	Large     int        `json:"large_fixes"`
	Elsewhere int        `json:"fixes_elsewhere"`
	Methods   []Measures `json:"methods"`
}

// Measures are the shares of the faults, from 0 to 1, at the top of one method's ranking.
type Measures struct {
	Method string `json:"method"`
	// Lines is by the percentage of the lines, and Functions by their number.
	Lines     map[int]stats.Estimate `json:"top_lines"`
	Functions map[int]stats.Estimate `json:"top_functions"`
	// Lead is the scan's share in the top 5% of lines, less this method's.
	Lead stats.Estimate `json:"lead"`
}

// placeFaults gives the indexes of each fault's lines, and those of the lines' parts. It leaves out the faults with none.
func placeFaults(lines []line, found []corpus.Fault) (faultLines, faultParts [][]int) {
	indexes := make(map[corpus.Place]int, len(lines))
	for i, l := range lines {
		indexes[l.Place] = i
	}
	for _, fault := range found {
		var own, ownParts []int
		for _, place := range fault.Lines {
			if i, isCode := indexes[place]; isCode {
				own = append(own, i)
				ownParts = append(ownParts, lines[i].part)
			}
		}
		if len(own) > 0 {
			faultLines = append(faultLines, own)
			faultParts = append(faultParts, ownParts)
		}
	}
	return faultLines, faultParts
}

// measure divides each fault evenly among its lines, so that a random 5% of the lines holds 5% of the faults.
func measure(lines []line, parts int, found []corpus.Fault) *Result {
	faultLines, faultParts := placeFaults(lines, found)
	result := &Result{Version: Version, Functions: parts, Lines: len(lines), Faults: len(faultLines)}
	if result.Faults == 0 {
		return result
	}
	var atLead [methodCount][]float64
	for method, name := range methodNames {
		byLine := make([]float64, len(lines))
		byPart := make([]float64, parts)
		for i, l := range lines {
			byLine[i] = l.scores[method]
			byPart[l.part] = max(byPart[l.part], l.scores[method])
		}
		m := Measures{Method: name, Lines: map[int]stats.Estimate{}, Functions: map[int]stats.Estimate{}}
		for _, percent := range linePercents {
			held := recallAtTop(byLine, float64(percent*len(lines))/100, faultLines)
			m.Lines[percent] = stats.Bootstrap(held)
			if percent == leadPercent {
				atLead[method] = held
			}
		}
		for _, count := range functionCounts {
			m.Functions[count] = stats.Bootstrap(recallAtTop(byPart, float64(count), faultParts))
		}
		result.Methods = append(result.Methods, m)
	}
	for method, held := range atLead {
		leads := slices.Clone(atLead[withHistory])
		for i := range leads {
			leads[i] -= held[i]
		}
		result.Methods[method].Lead = stats.Bootstrap(leads)
	}
	return result
}

// recallAtTop gives the part of each fault that lies among the best items, with ties averaged.
func recallAtTop(scores []float64, top float64, faults [][]int) []float64 {
	sorted := slices.Sorted(slices.Values(scores))
	held := make([]float64, len(faults))
	for i, items := range faults {
		for _, item := range items {
			below, _ := slices.BinarySearch(sorted, scores[item])
			tied, _ := slices.BinarySearchFunc(
				sorted[below:],
				scores[item],
				func(score, own float64) int { return cmp.Or(cmp.Compare(score, own), -1) },
			)
			above := len(sorted) - below - tied
			held[i] += min(max(top-float64(above), 0)/float64(tied), 1) / float64(len(items))
		}
	}
	return held
}

// WriteText writes the table, and what it counts.
func (r *Result) WriteText(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(
		table,
		"%% of %d faults\ttop 1%% of lines\ttop 5%%\ttop 20%%\ttop 20 functions\ttop 100\tscan's lead at 5%%\n",
		r.Faults,
	)
	for method, m := range r.Methods {
		middle := m.Lines[leadPercent].Percent(r.Faults)
		lead := m.Lead.Percent(r.Faults)
		switch method {
		case random:
			middle = fmt.Sprintf("%.1f", 100*m.Lines[leadPercent].Mean)
		case withHistory:
			lead = "-"
		}
		fmt.Fprintf(
			table,
			"  %s\t%.1f\t%s\t%.1f\t%.1f\t%.1f\t%s\n",
			m.Method,
			100*m.Lines[1].Mean,
			middle,
			100*m.Lines[20].Mean,
			100*m.Functions[20].Mean,
			100*m.Functions[100].Mean,
			lead,
		)
	}
	fmt.Fprintf(table, "\nScanned at %.12s: %d lines of code, %d functions and stretches between "+
		"them, %d files; %d commits of history.\n"+
		"Files left out as tests, generated, vendored or not fit to scan: %d.\n"+
		"A fault is a small fix up to %.12s, divided evenly among its lines. Not counted: %d "+
		"large fixes, and %d of other or newer code.\n"+
		"Ties are averaged. In brackets are 95%% intervals. %s on %s, with the probe: %s.\n",
		r.Commit, r.Lines, r.Functions, r.Files, r.HistoryCommits, r.FilesLeftOut, r.End, r.Large, r.Elsewhere,
		report.Plain(r.Model), r.Device, report.Plain(cmp.Or(r.Probe, "none")))
	return table.Flush()
}
