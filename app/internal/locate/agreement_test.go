package locate

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/engine"
	"bugmap/model/cpu"
)

// surprisals scans with the real model, and returns the surprisal of every line.
func surprisals(t *testing.T, device string, paths ...string) (lines []float64) {
	t.Helper()
	if testing.Short() {
		t.Skip("needs the real model, which -short does not download")
	}
	result := scanWith(t.Context(), t, engine.Options{Device: device}, Options{}, paths...)
	if !strings.HasPrefix(device, result.Device) {
		t.Fatalf("asked for %s, and got %s", device, result.Device)
	}
	for _, file := range result.Files {
		for _, line := range file.Lines {
			lines = append(lines, line.Evidence.Surprisal)
		}
	}
	return lines
}

// rankCorrelation is Spearman's, for values with few ties.
func rankCorrelation(a, b []float64) float64 {
	sortedA, sortedB := slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b))
	squares, n := 0.0, float64(len(a))
	for i := range a {
		squares += math.Pow(float64(slices.Index(sortedA, a[i])-slices.Index(sortedB, b[i])), 2)
	}
	return 1 - 6*squares/(n*(n*n-1))
}

func mustAgree(t *testing.T, device string, got, want []float64) {
	t.Helper()
	var gotSum, wantSum float64
	for i := range want {
		gotSum, wantSum = gotSum+got[i], wantSum+want[i]
	}
	drift, correlation := gotSum/wantSum-1, rankCorrelation(got, want)
	t.Logf("%s on %d lines: mean surprisal %+.2f%%, rank correlation %.4f", device, len(want), 100*drift, correlation)
	if !(math.Abs(drift) <= 0.01 && correlation >= 0.99) {
		t.Fail()
	}
}

// sample is the paths in BUGMAP_TEST_SOURCES, or else the first lines of an example.
func sample(t *testing.T, lines int) []string {
	t.Helper()
	if paths := filepath.SplitList(os.Getenv("BUGMAP_TEST_SOURCES")); len(paths) > 0 {
		return paths
	}
	text, err := os.ReadFile("../../../examples/python/invoice/invoice.py")
	if err != nil {
		t.Fatal(err)
	}
	return []string{write(t, filepath.Join(t.TempDir(), "a.py"), strings.Join(strings.SplitAfter(string(text), "\n")[:lines], ""))}
}

func TestTunedAgreesWithTheReference(t *testing.T) {
	paths, tiers := sample(t, 70), cpu.Tiers()
	want := surprisals(t, "reference", paths...)
	// The portable tier rounds as the first does, and is slow: it runs only where it is all there is.
	for _, tier := range tiers[:max(len(tiers)-1, 1)] {
		mustAgree(t, "cpu/"+tier, surprisals(t, "cpu/"+tier, paths...), want)
	}
}

func TestGPUsAgreeWithTheCPU(t *testing.T) {
	devices := strings.Fields(os.Getenv("BUGMAP_TEST_DEVICES"))
	if len(devices) == 0 {
		t.Skip(`name the GPUs to test, as in BUGMAP_TEST_DEVICES="vulkan/half gl"`)
	}
	paths := sample(t, 36)
	want := surprisals(t, "cpu", paths...)
	for _, device := range devices {
		mustAgree(t, device, surprisals(t, device, paths...), want)
	}
}
