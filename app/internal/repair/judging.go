package repair

import (
	"context"
	"math"
	"regexp"
	"slices"
	"time"

	"bugmap/app/internal/engine"
)

// judgingCost is what the model has spent on edits.
type judgingCost struct {
	time  time.Duration
	edits int
	// nats has the surprisal of each text that was read.
	nats map[string]float64
}

// judgesFirst reports whether judging edits saves more time than it takes. It costs some five readings a run.
func (s *search) judgesFirst() bool {
	const readingsPerRun, firstGuess = 5, 150 * time.Millisecond
	perEdit := firstGuess
	if s.judging.edits > 0 {
		perEdit = s.judging.time / time.Duration(s.judging.edits)
	}
	return s.Order == ReaderOrder || s.Order == AutoOrder && s.pace > readingsPerRun*perEdit
}

// judge has the model say how much likelier each edit makes the code, where it has not yet. Past the budget it judges
// none.
func (s *search) judge(ctx context.Context, attempts []*attempt) error {
	var wanted []*attempt
	for _, a := range attempts {
		if !a.judged && len(a.edits) == 1 {
			wanted = append(wanted, a)
		}
		a.judged = true
	}
	if len(wanted) == 0 {
		return nil
	}
	_, err := s.reader.Use(ctx, s.deadline.Left(), func(ctx context.Context, eng *engine.Engine, _ func()) error {
		return s.judgeWith(ctx, eng, wanted)
	})
	return err
}

var indentation = regexp.MustCompile(`(?m)^[ \t]+`)

func (s *search) judgeWith(ctx context.Context, eng *engine.Engine, attempts []*attempt) error {
	const mostBytes = 1500
	var windows []engine.Window
	var judged []*attempt
	for _, a := range attempts {
		before, after := a.excerpts()
		if len(before) > min(mostBytes, eng.WindowBytes()/2) || len(a.edits[0].Replacement) > mostBytes {
			continue
		}
		judged = append(judged, a)
		for _, text := range []string{before, after} {
			_, isRead := s.judging.nats[text]
			if !isRead && !slices.ContainsFunc(windows, func(w engine.Window) bool { return w.Text == text }) {
				windows = append(windows, engine.Window{Text: text})
			}
		}
	}
	started := s.Now()
	nats, err := eng.Surprisal(ctx, windows)
	if err != nil {
		return err
	}
	s.judging.time += s.Now().Sub(started)
	s.judging.edits += len(judged)
	for i, window := range windows {
		s.judging.nats[window.Text] = nats[i]
	}
	for _, a := range judged {
		// Any shorter text is likelier, so each byte that goes or comes is given the worth of a mean one.
		// Indentation costs the model nothing, and is not counted.
		before, after := a.excerpts()
		added := len(indentation.ReplaceAllString(after, "")) - len(indentation.ReplaceAllString(before, ""))
		gain := s.judging.nats[before]*float64(len(before)+added)/float64(len(before)) - s.judging.nats[after]
		a.gain = new(math.Round(gain*1e4) / 1e4)
	}
	return nil
}

// excerpts gives the code around an attempt's one edit, without it and with it.
func (a *attempt) excerpts() (before, after string) {
	const linesBefore, linesAfter = 15, 6
	f := a.file()
	edit := a.edits[0]
	first := min(f.LineAt(edit.Start), f.LineCount())
	last := min(f.LineAt(edit.End), f.LineCount())
	header := min(f.HeaderOf(a.lines[0].number), first)
	span := f.LinesSpan(max(first-linesBefore, header, 1), min(last+linesAfter, f.LineCount()))
	return f.Slice(span), f.Text[span.Start:edit.Start] + edit.Replacement + f.Text[edit.End:span.End]
}
