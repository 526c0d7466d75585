package scan

import (
	"context"
	"reflect"
	"slices"
	"testing"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
)

var portableOnCPU = engine.Options{Model: tinyOnCPU.Model, Probe: engine.PortableProbe, Device: "cpu"}

func TestAFirstMapEndsAsAPlainScanDoes(t *testing.T) {
	folder, cached := treeAndCache(t)
	want := scanWith(t.Context(), t, portableOnCPU, Options{Slips: true}, folder)
	for _, options := range []Options{{}, cached} {
		estimated := map[string]bool{}
		options.FirstMap = true
		options.Slips = true
		options.FileEstimated = func(file *source.File, _ report.Scored) { estimated[file.Path] = true }
		options.FileDone = func(*source.File, report.Scored) {
			if len(estimated) != len(want.Files) {
				t.Errorf("a file was read when %d had an estimate", len(estimated))
			}
		}
		got := scanWith(t.Context(), t, portableOnCPU, options, folder)
		if !got.Complete || got.Tokens != want.Tokens || got.CachedTokens != 0 ||
			!reflect.DeepEqual(got.Files, want.Files) || !reflect.DeepEqual(got.Findings, want.Findings) {
			t.Errorf("it differs, with %d tokens of %d, and %d cached", got.Tokens, want.Tokens, got.CachedTokens)
		}
	}
}

func TestAStoppedFirstMapRanksEveryLineAndMarksTheUnread(t *testing.T) {
	folder, options := treeAndCache(t)
	whole := scanWith(t.Context(), t, portableOnCPU, Options{}, folder)
	options.FirstMap = true
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stopping := options
	estimates := 0
	stopping.FileEstimated = func(*source.File, report.Scored) {
		estimates++
		if estimates == len(whole.Files) {
			cancel()
		}
	}
	first := scanWith(ctx, t, portableOnCPU, stopping, folder)
	isRead := func(f report.Finding) bool { return !f.Unread }
	if first.Complete || first.Tokens != 0 || len(first.Findings) != len(whole.Findings) ||
		slices.ContainsFunc(first.Findings, isRead) {
		t.Fatalf("%d findings of %d, from %d tokens", len(first.Findings), len(whole.Findings), first.Tokens)
	}
	for i, file := range first.Files {
		scores := map[float64]bool{}
		for _, line := range file.Lines {
			scores[line.Score] = true
		}
		if file.UnreadLines != len(whole.Files[i].Lines) || len(scores) < 2 {
			t.Errorf("%s has %d unread lines, with %d scores", file.Path, file.UnreadLines, len(scores))
		}
	}
	if resumed := scanWith(
		t.Context(),
		t,
		portableOnCPU,
		options,
		folder,
	); !reflect.DeepEqual(
		resumed.Files,
		whole.Files,
	) {
		t.Error("it does not resume to the whole scan")
	}
}

func TestARoundTakesTheMostPromisingWindows(t *testing.T) {
	jobOf := func(windows ...unreadWindow) *job {
		return &job{toRead: map[int]bool{}, latest: &fileEstimate{estimate: &estimate{Unread: windows}}}
	}
	dull := jobOf(unreadWindow{Index: 0, Bytes: 10, promise: 1})
	mixed := jobOf(unreadWindow{Index: 0, Bytes: 10, promise: 2}, unreadWindow{Index: 1, Bytes: 10, promise: 5})
	best := jobOf(unreadWindow{Index: 3, Bytes: 10, promise: 9})
	s := &scan{Options: Options{Method: score.Fused}}
	round := s.planRound([]*job{dull, mixed, best}, 20)
	if !slices.Equal(round, []*job{best, mixed}) || !reflect.DeepEqual(mixed.toRead, map[int]bool{1: true}) {
		t.Errorf("it reads %d files, and of the mixed one %v", len(round), mixed.toRead)
	}
}
