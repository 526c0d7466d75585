package scan

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/repair/slips"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// Inspection is all that a scan knows of one file.
type Inspection struct {
	File    *source.File
	Outline *sdk.Outline
	// Scored is what a scan would report.
	Scored report.Scored
	// CachedTokens is how many of its tokens came from the cache.
	CachedTokens int
	Tokens       []score.Token
	Units        map[sdk.Unit][]score.Unit
	// Groups has the same number, by line number, for the lines that compete for one finding.
	Groups []int
	// Windows divide the tokens as the model read them. They are of use while the engine is open.
	Windows []slips.Window
	slips   []*score.Slip
}

// Skipped is the error of inspecting a file that a scan would skip.
type Skipped struct{ source.Skip }

func (s Skipped) Error() string {
	return fmt.Sprintf("%s is not scored: %s", s.Path, cmp.Or(s.Detail, string(s.Reason)))
}

// Inspect scores one file, from the cached windows where it can, and keeps every token.
func Inspect(ctx context.Context, eng *engine.Engine, location source.Location, options Options) (*Inspection, error) {
	return newScan(eng, options).inspect(ctx, location)
}

// FindSlips gives the likely slips of one file, whatever the method. If thorough, it reads the best candidates of every
// window, and not only those that are worth a scan's time.
func FindSlips(
	ctx context.Context,
	eng *engine.Engine,
	location source.Location,
	options Options,
	thorough bool,
) ([]*score.Slip, error) {
	s := newScan(eng, options)
	s.Slips = true
	if thorough {
		s.slipMargin = math.Inf(-1)
	}
	inspection, err := s.inspect(ctx, location)
	if err != nil {
		return nil, err
	}
	return inspection.slips, nil
}

func (s *scan) inspect(ctx context.Context, location source.Location) (*Inspection, error) {
	file, skip := location.Read()
	if file == nil {
		return nil, Skipped{skip}
	}
	f := s.open(&job{location: location}, file)
	if err := s.prepare(ctx, f); err != nil {
		return nil, err
	}
	b := batcher{scan: s, scored: make(chan *openFile, 1)}
	if err := b.add(ctx, f); err != nil {
		return nil, err
	}
	if err := b.flush(ctx); err != nil {
		return nil, err
	}
	scored, err := s.rollUp(ctx, f)
	scored.Path = file.Path
	scored.Hash = file.Hash
	inspection := &Inspection{
		File:         file,
		Outline:      f.outline,
		Scored:       scored,
		CachedTokens: f.cachedTokens,
		Tokens:       f.tokens,
		Windows:      f.slipWindows(s.engine),
		slips:        f.found,
		Units:        map[sdk.Unit][]score.Unit{},
	}
	inspection.Groups = f.groupsByLine()
	for _, unit := range []sdk.Unit{sdk.ByLine, sdk.ByStatement, sdk.ByBlock, sdk.ByFunction} {
		if err == nil {
			inspection.Units[unit], _, err = s.unitsOf(ctx, f, unit, &inspection.Scored.File)
		}
	}
	return inspection, err
}
