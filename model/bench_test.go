package model_test

import (
	"slices"
	"testing"

	"bugmap/model"
	"bugmap/model/cpu"
)

func defaultShapeOnCPU(b *testing.B) *model.Reader {
	b.Helper()
	m, _ := model.Random("smollm2-135m")
	device, err := cpu.Open(b.Context(), cpu.Options{})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { device.Close() })
	reader, err := m.Load(b.Context(), device)
	if err != nil {
		b.Fatal(err)
	}
	return reader
}

// BenchmarkScan is for profiles: one 512-token window of the default shape, with every token predicted.
func BenchmarkScan(b *testing.B) {
	reader := defaultShapeOnCPU(b)
	window := model.Window{Tokens: slices.Repeat([]int32{11, 222, 3333, 44444, 5, 66, 777}, 73)}
	for b.Loop() {
		if _, err := reader.Read(b.Context(), []model.Window{window}); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(512*b.N)/b.Elapsed().Seconds(), "tokens/s")
}

func BenchmarkDecode(b *testing.B) {
	reader := defaultShapeOnCPU(b)
	for b.Loop() {
		if _, err := reader.Generate(
			b.Context(),
			model.Generation{Prompt: make([]int32, 200), Seeds: []uint64{1}, MaxTokens: 200, NoDrafts: true},
		); err != nil {
			b.Fatal(err)
		}
	}
}
