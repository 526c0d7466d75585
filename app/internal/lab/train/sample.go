package train

import (
	"context"
	"fmt"
	"hash/crc32"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/scan"
	"bugmap/app/internal/source"
	"bugmap/probe"
)

const (
	// pairedRows is the longest bug whose fix is read too. In a short one, BAP has less to search.
	pairedRows = 260
	// One read bug in bystanderShare has its bystander read. They are all alike, so few will do.
	bystanderShare = 3
)

// sample is the windows that one bug is learnt from. Of a long text, that is the one with its first fault.
type sample struct {
	bug    corpus.Bug
	buggy  scan.Piece
	faulty []bool // by line of buggy
	// fixed is there if it has as many lines, so that length does not tell the two apart.
	fixed, bystander *scan.Piece
	// unread samples are used without the model's states.
	unread bool
	// example is filled in once the reader has read the sample.
	example *probe.Example
}

func (s sample) toExample(eng *engine.Engine, design probe.Design) (example probe.Example, err error) {
	reading := func(piece *scan.Piece) (reading probe.Reading) {
		switch {
		case piece == nil || err != nil:
		case s.unread:
			reading.Passage = piece.Unread()
		default:
			reading, err = eng.Extracted(piece.Input, design)
		}
		return reading
	}
	example = probe.Example{
		Buggy:     reading(&s.buggy),
		Faulty:    s.faulty,
		Fixed:     reading(s.fixed),
		Bystander: reading(s.bystander),
		Planted:   s.bug.Synthetic,
	}
	return example, err
}

func (s sample) pieces() []scan.Piece {
	pieces := []scan.Piece{s.buggy}
	for _, piece := range []*scan.Piece{s.fixed, s.bystander} {
		if piece != nil {
			pieces = append(pieces, *piece)
		}
	}
	return pieces
}

// samplesOf gives the samples of the bugs that have one, in order. Those past the first read bugs are unread.
func (r *run) samplesOf(ctx context.Context, bugs []corpus.Bug, read int) ([]sample, error) {
	samples := make([]sample, len(bugs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, bug := range bugs {
		r.Progress("Outlining", int64(i), int64(len(bugs)))
		group.Go(func() (err error) {
			samples[i], err = r.sampleOf(ctx, bug, i >= read)
			return err
		})
	}
	err := group.Wait()
	return slices.DeleteFunc(samples, func(s sample) bool { return s.example == nil }), err
}

func (r *run) pieces(ctx context.Context, bug corpus.Bug, text string) ([]scan.Piece, error) {
	plugin := r.Plugins.ForFile(corpus.FileName(bug.Language, r.Plugins))
	if plugin == nil || text == "" {
		return nil, nil
	}
	file := source.New("", []byte(text))
	outline, err := plugin.Outline(ctx, []byte(file.Text))
	if err != nil {
		return nil, fmt.Errorf("bug %s: %w", bug.ID, err)
	}
	return scan.Pieces(r.engine, file, outline, r.Context), nil
}

// sampleOf gives no example to a bug of an unknown language, or with no faulty line of code, or none that is right.
func (r *run) sampleOf(ctx context.Context, bug corpus.Bug, unread bool) (s sample, err error) {
	isFaulty := func(line int) bool { return slices.Contains(bug.FaultyLines, line) }
	pieces, err := r.pieces(ctx, bug, bug.Buggy)
	index := slices.IndexFunc(pieces, func(p scan.Piece) bool { return slices.ContainsFunc(p.Lines, isFaulty) })
	if index < 0 {
		return s, err
	}
	s = sample{bug: bug, buggy: pieces[index], unread: unread}
	for _, line := range s.buggy.Lines {
		s.faulty = append(s.faulty, isFaulty(line))
	}
	if !slices.Contains(s.faulty, false) {
		return s, nil
	}

	needsFix := bug.Synthetic || !r.Design.Portable // only BAP sees the fix of a real bug
	if !unread && needsFix && s.buggy.Rows() <= pairedRows {
		pieces, err = r.pieces(ctx, bug, bug.Fixed)
		if index < len(pieces) && slices.Equal(pieces[index].Lines, s.buggy.Lines) {
			s.fixed = &pieces[index]
		}
	}
	if draw := int(crc32.ChecksumIEEE([]byte(bug.Buggy)) >> 1); err == nil && (unread || draw%bystanderShare == 0) {
		pieces, err = r.pieces(ctx, bug, bug.Bystander)
		if len(pieces) > 0 {
			s.bystander = &pieces[draw/bystanderShare%len(pieces)]
		}
	}
	s.example = &probe.Example{}
	return s, err
}
