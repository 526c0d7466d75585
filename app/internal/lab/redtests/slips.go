package redtests

import (
	"context"
	"errors"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/source"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// Few bugs that reach a commit are slips, but many that turn a test red at a desk are. So the calibrations also learn from
// planted ones.

// Slips is where the bugs that were planted in place of a store's are kept.
func (s Store) Slips() Store { return Store(filepath.Join(string(s), "slips")) }

func (s Store) eachWithSlips(projects []Project, visit func(Project, *Bug)) error {
	if err := s.Each(projects, visit); err != nil {
		return err
	}
	return s.Slips().Each(projects, visit)
}

// withSlip gives the fix of one slip, drawn at random from the code around a real fix, as that is after it.
func (f *fix) withSlip(ctx context.Context, host *plugins.Host) (*fix, error) {
	const linesAround = 12
	path := slices.Min(slices.Collect(maps.Keys(f.faulty)))
	plugin := host.ForFile(path)
	file := source.New(path, []byte(f.fixed[path]))
	line := min(f.faulty[path][0], file.LineCount())
	around := file.LinesSpan(max(line-linesAround, 1), min(line+linesAround, file.LineCount()))
	edits, _, err := plugin.Edits(ctx, []byte(file.Text), sdk.Span(around), 0)
	if err != nil {
		return nil, err
	}
	edits = corpus.Slips(plugin, edits)
	if len(edits) == 0 {
		return nil, errors.New("no slip can be planted there")
	}
	random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(file.Text))), 0))
	buggy := corpus.DrawSlip(edits, random).Apply([]byte(file.Text))
	planted := newFix()
	planted.tests = f.tests
	return planted, planted.addFile(ctx, plugin, path, string(buggy), file.Text)
}
