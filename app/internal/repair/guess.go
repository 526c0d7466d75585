package repair

import (
	"cmp"
	"context"
	"slices"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/engine"
	"bugmap/app/internal/scan"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
)

// slipKind is the kind of a patch that mends a likely slip.
const slipKind = "slip"

// guess proposes the likely slips among the suspects. No test can check them, so it proposes no other edit.
func (p *proposer) guess(ctx context.Context) error {
	s := p.session
	type placedSlip struct {
		*score.Slip
		file *diagnose.File
	}
	var found []placedSlip
	for _, f := range s.filesBySuspicion() {
		isFinished, err := s.reader.Use(
			ctx,
			s.deadline.Left(),
			func(ctx context.Context, eng *engine.Engine, yield func()) error {
				slips, err := s.slipsIn(ctx, eng, yield, f)
				for _, slip := range slips {
					found = append(found, placedSlip{slip, f})
				}
				return err
			},
		)
		if err != nil {
			return err
		}
		if !isFinished {
			s.search.outOfTime = true
			break
		}
	}
	slices.SortStableFunc(found, func(a, b placedSlip) int { return cmp.Compare(b.Margin, a.Margin) })
	for _, slip := range found {
		proposed := newPatch(slip.file.File, []source.Edit{slip.Edit})
		proposed.Line = slip.Line
		proposed.CellPlace = slip.file.CellOf(proposed.Line)
		proposed.Kind = slipKind
		proposed.Origin = FromEdit
		proposed.Gain = &slip.Gain
		p.add(proposed)
	}
	if len(found) > p.Most {
		s.notes.Add("There are %d possible slips. --top %[1]d shows them all.", len(found))
	}
	if p.Writer != nil {
		s.notes.Add("The writer was not asked, as there is no failing test to check its work.")
	}
	return nil
}

func (s *Session) filesBySuspicion() (files []*diagnose.File) {
	shares := map[*diagnose.File]float64{}
	for suspect, probability := range s.scores.Latest().Probabilities() {
		f := s.facts.FileOf(suspect)
		if _, isListed := shares[f]; !isListed {
			files = append(files, f)
		}
		shares[f] += probability
	}
	slices.SortStableFunc(files, func(a, b *diagnose.File) int { return cmp.Compare(shares[b], shares[a]) })
	return files
}

func (s *Session) slipsIn(
	ctx context.Context,
	eng *engine.Engine,
	yield func(),
	f *diagnose.File,
) ([]*score.Slip, error) {
	options := s.options.Scan
	options.Progress = func(int64, int64) { yield() }
	options.Wanted = func(line int) bool {
		_, isSuspect := f.SuspectAt(line)
		return isSuspect
	}
	slips, err := scan.FindSlips(ctx, eng, source.Location{Path: f.Path, Text: f.Text}, options, true)
	return slices.DeleteFunc(slips, func(slip *score.Slip) bool { return !options.Wanted(slip.Line) }), err
}
