package main

import (
	"context"
	"fmt"
	"log"
	"slices"
	"time"

	"bugmap/gpu"
	"bugmap/model"
	"bugmap/model/cpu"
)

// memory spares each tier from being checked and tuned again for every file.
type memory map[string][]byte

func (m memory) Recall(key string) []byte          { return m[key] }
func (m memory) Remember(key string, value []byte) { m[key] = value }

var remembered = memory{}

func timeBugmap(ctx context.Context, file, tier string) (best rates) {
	selector := fmt.Sprintf("vulkan:%d/%s", *adapter, tier)
	device := must(gpu.Open(ctx, gpu.Options{Selector: selector, Oracle: cpu.Reference(), Memory: remembered}))
	defer device.Close()
	m := must(model.Open(ctx, file, model.Options{}))
	defer m.Close()
	reader := must(m.Load(ctx, device))
	defer reader.Close()
	batchWindows := max(device.Info().BatchTokens/windowTokens, 1)
	for range *rounds {
		best.oneWindow = max(best.oneWindow, timeReading(ctx, reader, 1, batchWindows))
		best.manyWindows = max(best.manyWindows, timeReading(ctx, reader, manyWindows, batchWindows))
		best.oneSample = max(best.oneSample, timeWriting(ctx, reader, 1))
		best.manySamples = max(best.manySamples, timeWriting(ctx, reader, manySamples))
	}
	return best
}

func someTokens(count int) []int32 {
	tokens := make([]int32, count)
	for i := range tokens {
		tokens[i] = int32(100 + i*i%997)
	}
	return tokens
}

// timeReading asks for the logits of each window's last token, as the peer does.
func timeReading(ctx context.Context, reader *model.Reader, count, batchWindows int) float64 {
	tokens := someTokens(windowTokens - 1) // the model adds one
	windows := slices.Repeat([]model.Window{{Tokens: tokens, Context: len(tokens) - 1}}, count)
	start := time.Now()
	for batch := range slices.Chunk(windows, batchWindows) {
		must(reader.Read(ctx, batch))
	}
	return float64(count*windowTokens) / time.Since(start).Seconds()
}

// timeWriting leaves out the prompt, by starting the clock at the first token. It takes the likeliest token at each
// step, where the peer takes none.
func timeWriting(ctx context.Context, reader *model.Reader, samples int) float64 {
	var first, last time.Time
	written := must(reader.Generate(ctx, model.Generation{
		Prompt:    someTokens(windowTokens),
		Seeds:     make([]uint64, samples),
		MaxTokens: writtenTokens + 1,
		NoDrafts:  true,
		Stream: func(int, string) bool {
			last = time.Now()
			if first.IsZero() {
				first = last
			}
			return true
		},
	}))
	if slices.ContainsFunc(written, func(s model.Sample) bool { return !s.CutOff }) {
		log.Fatal("a sample ended early, so the batch was not full")
	}
	return float64(samples*writtenTokens) / last.Sub(first).Seconds()
}
