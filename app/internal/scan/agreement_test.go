package scan

import (
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/engine"
	"bugmap/model/cpu"
)

// scoreLines scans with the real model.
func scoreLines(
	t *testing.T,
	options engine.Options,
	paths ...string,
) (scores map[string][]float64, surprisal float64) {
	t.Helper()
	if testing.Short() {
		t.Skip("needs the real model, which -short does not download")
	}
	result := scanWith(t.Context(), t, options, Options{}, paths...)
	if !strings.HasPrefix(options.Device, result.Device) {
		t.Fatalf("asked for %s, and got %s", options.Device, result.Device)
	}
	scores = map[string][]float64{}
	for _, file := range result.Files {
		for _, line := range file.Lines {
			surprisal += line.Evidence.Surprisal
			for name, score := range map[string]float64{"scan": line.Score, "surprisal": line.Evidence.Surprisal, "BAP": line.Evidence.BAP, "head": line.Evidence.Head} {
				scores[name] = append(scores[name], score)
			}
		}
	}
	return scores, surprisal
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

// mustAgree compares with the reference, as a tuned CPU would add its own rounding to a GPU's.
func mustAgree(t *testing.T, devices, paths []string) {
	t.Helper()
	want, wantSurprisal := scoreLines(t, engine.Options{Device: "reference"}, paths...)
	for _, device := range devices {
		got, gotSurprisal := scoreLines(t, engine.Options{Device: device}, paths...)
		drift, correlations := gotSurprisal/wantSurprisal-1, map[string]float64{}
		for name := range want {
			correlations[name] = math.Round(1e4*rankCorrelation(got[name], want[name])) / 1e4
		}
		t.Logf(
			"%s on %d lines: mean surprisal %+.2f%%, rank correlations %v",
			device,
			len(want["scan"]),
			100*drift,
			correlations,
		)
		if !(math.Abs(drift) <= 0.01 && slices.Min(slices.Collect(maps.Values(correlations))) >= 0.99) {
			t.Fail()
		}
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
	return []string{
		write(t, filepath.Join(t.TempDir(), "a.py"), strings.Join(strings.SplitAfter(string(text), "\n")[:lines], "")),
	}
}

func TestTunedAgreesWithTheReference(t *testing.T) {
	var devices []string
	for _, tier := range cpu.Tiers() {
		devices = append(devices, "cpu/"+tier)
	}
	// The portable tier rounds as the first does, and is slow: it runs only where it is all there is.
	mustAgree(t, devices[:max(len(devices)-1, 1)], sample(t, 70))
}

func TestGPUsAgreeWithTheReference(t *testing.T) {
	devices := strings.Fields(os.Getenv("BUGMAP_TEST_DEVICES"))
	if len(devices) == 0 {
		t.Skip(`name the GPUs to test, as in BUGMAP_TEST_DEVICES="vulkan/half gl"`)
	}
	mustAgree(t, devices, sample(t, 36))
}

func TestAGGUFOfTheDefaultGivesItsHeatmap(t *testing.T) {
	file := os.Getenv("BUGMAP_TEST_GGUF")
	if file == "" {
		t.Skip("set BUGMAP_TEST_GGUF to the default model as a GGUF file")
	}
	want, _ := scoreLines(t, engine.Options{Device: "cpu"}, sample(t, 70)...)
	got, _ := scoreLines(t, engine.Options{Device: "cpu", Model: file, Probe: engine.ShippedProbe}, sample(t, 70)...)
	correlation := rankCorrelation(got["scan"], want["scan"])
	if t.Logf("rank correlation %.4f on %d lines", correlation, len(want["scan"])); !(correlation >= 0.98) {
		t.Fail()
	}
}

func TestTheLargerReaderGetsItsOwnProbe(t *testing.T) {
	if os.Getenv("BUGMAP_TEST_LARGE") != "1" {
		t.Skip("needs 700 MB of downloads; set BUGMAP_TEST_LARGE=1 to run it")
	}
	options := engine.Options{Device: "cpu", Model: "HuggingFaceTB/SmolLM2-360M-Instruct"}
	result := scanWith(t.Context(), t, options, Options{}, write(t, filepath.Join(t.TempDir(), "a.py"), geometry))
	if result.Probe != engine.ShippedProbe || result.Findings[0].Line.Line != 5 {
		t.Errorf("the probe is %q, and the first finding %+v", result.Probe, result.Findings[0])
	}
}
