package findings

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
	"bugmap/model/tensor"
)

// shardLineLimit is in bytes, and far above what the largest file that is scanned can give.
const shardLineLimit = 256 << 20

// Shards are all the parts of one scan, in order.
type Shards []shard

type shard struct {
	file string
	shardHeader
}

// OpenShards checks that files are the parts of one scan by this version of bugmap, and that none is missing.
func OpenShards(files []string, version string) (shards Shards, err error) {
	for _, file := range files {
		s := shard{file: file}
		if err := s.read(nil); err != nil {
			return nil, err
		}
		if s.Tool != version {
			return nil, fmt.Errorf("%s was made by bugmap %s, and this is %s", file, s.Tool, version)
		}
		shards = append(shards, s)
	}
	slices.SortStableFunc(shards, func(a, b shard) int { return a.Shard.Index - b.Shard.Index })
	first, have := shards[0], map[int]string{}
	for _, s := range shards {
		for i, setting := range s.sharedSettings() {
			if other := first.sharedSettings()[i]; setting != other {
				return nil, fmt.Errorf(
					"%s and %s are from different scans: they differ in %s (%q and %q)",
					first.file,
					s.file,
					setting[0],
					other[1],
					setting[1],
				)
			}
		}
		if other, isTwice := have[s.Shard.Index]; isTwice {
			return nil, fmt.Errorf("%s and %s are both shard %s", other, s.file, s.Shard)
		}
		have[s.Shard.Index] = s.file
	}
	var missing []string
	for index := 1; index <= first.Shard.Count; index++ {
		if have[index] == "" {
			missing = append(missing, Shard{index, first.Shard.Count}.String())
		}
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("shards are missing: %s", strings.Join(missing, ", "))
	}
	return shards, nil
}

// sharedSettings are the name and value of everything that all shards of a scan must share.
func (s shard) sharedSettings() [][2]string {
	r := s.Report
	return [][2]string{
		{
			"the number of shards",
			fmt.Sprint(s.Shard.Count),
		},
		{"the paths", strings.Join(s.Paths, " ")},
		{"the files that were there", s.Tree},
		{
			"the model",
			r.Model,
		},
		{"the probe", r.ProbeHash},
		{"the method", fmt.Sprint(r.Method, " ", r.Context, " ", r.Unit, " ", r.Reduction)},
		{
			"the commit of --diff",
			s.Base,
		},
		{"the history", r.History.String()},
		{"their flags", strings.Join(s.Flags, " ")},
	}
}

// Paths are those that were scanned.
func (s Shards) Paths() []string { return s[0].Paths }

// read reads the header, and with visit the files too.
func (s *shard) read(visit func(shardFile) error) error {
	opened, err := os.Open(s.file)
	if err != nil {
		return err
	}
	defer opened.Close()
	lines := bufio.NewScanner(opened)
	lines.Buffer(nil, shardLineLimit)
	next := func(value any) error {
		if !lines.Scan() {
			return errors.Join(lines.Err(), errors.New("it ends too soon"))
		}
		return json.Unmarshal([]byte(source.Decode(lines.Bytes())), value)
	}
	switch err := next(&s.shardHeader); {
	case s.Version > shardVersion:
		return fmt.Errorf(
			"%s has version %d, and this bugmap knows up to %d: update bugmap",
			s.file,
			s.Version,
			shardVersion,
		)
	case err != nil || !s.Shard.isValid() || len(s.Paths) == 0:
		return fmt.Errorf("%s is not a shard: `bugmap scan --shard` makes them", s.file)
	}
	for i := 0; visit != nil && i < s.Count; i++ {
		var file shardFile
		if err := next(&file); err != nil {
			return fmt.Errorf("%s is damaged: %w", s.file, err)
		}
		if err := visit(file); err != nil {
			return err
		}
	}
	return nil
}

// Merge does what the scan did, with the shards in place of the model. It reads the source again, from the same paths.
func (a *Audit) Merge(ctx context.Context, shards Shards) (*report.Report, error) {
	listing, err := a.List(ctx, shards.Paths())
	if base := shards[0].Base; err == nil && base != "" {
		err = a.LimitToChanges(ctx, listing, base)
	}
	if err != nil {
		return nil, err
	}
	if tree := TreeHash(ctx, listing); tree != shards[0].Tree {
		return nil, cmp.Or(ctx.Err(), errors.New("the files here are not those that were scanned: "+
			"merge in the same folder of the same commit, with the same ignore files"))
	}
	locations := map[string]source.Location{}
	for _, location := range listing.Files {
		locations[string([]rune(location.Path))] = location // as JSON has it, with U+FFFD for each stray byte
	}
	builder := report.NewBuilder(1, 0)
	first := shards[0].Report
	skipped := map[source.Skip]bool{}
	tokens := 0
	cached := 0
	for _, s := range shards {
		err := s.read(func(entry shardFile) error {
			location, isListed := locations[entry.Path]
			file, _ := location.Read()
			if !isListed || file == nil || file.Hash != entry.Hash || !a.Wants(file.Path) {
				return fmt.Errorf("%s is missing, or differs from the file that %s scanned", entry.Path, s.file)
			}
			if a.files[file.Path] != nil || !s.Shard.Holds(file.Path) || !entry.fits(file.LineCount()) {
				return fmt.Errorf("%s is damaged at %s", s.file, entry.Path)
			}
			scored := report.Scored{File: entry.File, Findings: entry.Findings, Parts: entry.Parts}
			builder.Add(file, scored, 0)
			a.Add(file, scored)
			return ctx.Err()
		})
		if err != nil {
			return nil, err
		}
		for _, skip := range s.Report.Skipped {
			if !skipped[skip] {
				skipped[skip] = true
				builder.Skip(skip)
			}
		}
		for _, notice := range s.Report.Notices {
			a.Notice(notice)
		}
		if r := s.Report; r.Device != first.Device || r.DeviceTier != first.DeviceTier {
			a.Notice(
				"the shards ran on different kinds of device, whose scores differ a little; the first one's is named",
			)
		}
		tokens += s.Report.Tokens
		cached += s.Report.CachedTokens
	}
	result := builder.Report(report.Method{
		Model:     first.Model,
		Probe:     first.Probe,
		ProbeHash: first.ProbeHash,
		Ranking:   first.Method,
		Context:   first.Context,
		Device: tensor.Info{
			Kind: first.Device,
			Name: first.DeviceName,
			Tier: first.DeviceTier,
		},
		Unit:      first.Unit,
		Reduction: first.Reduction,
	})
	result.Tokens = tokens
	result.CachedTokens = cached
	result.History = first.History
	return result, nil
}
