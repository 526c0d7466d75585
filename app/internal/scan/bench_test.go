package scan

import (
	"testing"
	"time"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/project"
	"bugmap/plugins/sdk"
)

// BenchmarkProbes scans each Go example with the shipped probe and without, in turns, and compares the sums of the best times.
func BenchmarkProbes(b *testing.B) {
	listing, err := project.List(
		b.Context(),
		[]string{"../../../examples/go"},
		func(name string) bool { return host.ForFile(name) != nil },
	)
	if err != nil {
		b.Fatal(err)
	}
	var engines [2]*engine.Engine
	for i, name := range []string{engine.NoProbe, engine.ShippedProbe} {
		if engines[i], err = engine.Open(b.Context(), engine.Options{Probe: name}); err != nil {
			b.Fatal(err)
		}
		defer engines[i].Close()
	}
	options := Options{
		Unit:      sdk.ByLine,
		Reduction: sdk.Sum,
		Plugins:   host,
		Progress:  func(int64, int64) {},
		Notice:    func(message string) { b.Error(message) },
	}
	best := make([][2]time.Duration, len(listing.Files))
	for b.Loop() {
		for file := range listing.Files {
			for i, eng := range engines {
				start := time.Now()
				if _, err := Scan(
					b.Context(),
					eng,
					project.Listing{Files: listing.Files[file : file+1]},
					options,
				); err != nil {
					b.Fatal(err)
				}
				if elapsed := time.Since(start); best[file][i] == 0 || elapsed < best[file][i] {
					best[file][i] = elapsed
				}
			}
		}
	}
	var without, with time.Duration
	for _, times := range best {
		without, with = without+times[0], with+times[1]
	}
	b.ReportMetric(100*(with.Seconds()/without.Seconds()-1), "%-added")
}

// BenchmarkRescan is what a scan costs besides the model: it lists and scans the examples, which the cache knows.
func BenchmarkRescan(b *testing.B) {
	_, options := treeAndCache(b)
	scanWith(b.Context(), b, tinyOnCPU, options, "../../../examples")
	for b.Loop() {
		scanWith(b.Context(), b, tinyOnCPU, options, "../../../examples")
	}
}
