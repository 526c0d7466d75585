// Command decode times bugmap's decoding beside ik_llama.cpp's, on one GGUF file, after a prompt of 256 tokens. The two
// take turns, so that a noisy machine slows both alike. With no peer named, it times bugmap alone.
//
//	go run ./build/measure/decode -llama-bench PATH MODEL.gguf
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"time"

	"bugmap/gpu"
	"bugmap/model"
	"bugmap/model/cpu"
	"bugmap/model/tensor"
)

const promptTokens, writtenTokens = 256, 48

var (
	llamaBench  = flag.String("llama-bench", "", "ik_llama.cpp's benchmark, built for this processor")
	selector    = flag.String("gpu", "", "a GPU to use in place of the CPU")
	tier        = flag.String("tier", "", "the CPU's tier")
	turns       = flag.Int("turns", 3, "how often each takes a turn")
	manySamples = flag.Int("samples", 8, "how many samples the second run writes together")
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	flag.Parse()
	ctx := context.Background()
	m, err := model.Random(flag.Arg(0))
	if err != nil {
		m = must(model.Open(ctx, flag.Arg(0), model.Options{}))
	}
	reader := must(m.Load(ctx, must(openDevice(ctx))))
	var one, many, peer float64
	for range *turns {
		one, many = max(one, stepsPerSecond(ctx, reader, 1)), max(many, stepsPerSecond(ctx, reader, *manySamples))
		if *llamaBench != "" {
			peer = max(peer, timePeer("0"), timePeer("1"))
		}
	}
	fmt.Printf("The best of %d runs each, without drafts\n%8.1f  tokens a second for one sample\n", *turns, one)
	fmt.Printf(
		"%8.1f  for %d samples together, which take %.2f times as long\n",
		float64(*manySamples)*many,
		*manySamples,
		one/many,
	)
	if peer > 0 {
		fmt.Printf("%8.1f  for ik_llama.cpp: bugmap is %.2f times as fast\n", peer, one/peer)
	}
}

func openDevice(ctx context.Context) (tensor.Device, error) {
	if *selector != "" {
		return gpu.Open(ctx, gpu.Options{Selector: *selector, Oracle: cpu.Reference()})
	}
	return cpu.Open(ctx, cpu.Options{Tier: *tier})
}

// stepsPerSecond leaves out the prompt, by starting the clock at the first token.
func stepsPerSecond(ctx context.Context, reader *model.Reader, samples int) float64 {
	var started time.Time
	g := model.Generation{
		MaxTokens:   writtenTokens,
		Temperature: 0.8,
		TopP:        0.95,
		NoDrafts:    true,
		Stream: func(int, string) bool {
			if started.IsZero() {
				started = time.Now()
			}
			return true
		},
	}
	for i := range promptTokens {
		g.Prompt = append(g.Prompt, int32(100+i*i%97%23))
	}
	for seed := range uint64(samples) {
		g.Seeds = append(g.Seeds, seed)
	}
	written := must(reader.Generate(ctx, g))
	if slices.ContainsFunc(written, func(s model.Sample) bool { return !s.CutOff }) {
		log.Fatal("a sample ended early, so the batch was not full")
	}
	return (writtenTokens - 1) / time.Since(started).Seconds()
}

// timePeer runs it with flash attention. Repacking interleaves the rows of its weights as it loads them.
func timePeer(repack string) float64 {
	command := exec.Command(*llamaBench, "-m", flag.Arg(0), "-p", "0", "-n", "0",
		"-gp", fmt.Sprintf("%d,%d", promptTokens, writtenTokens), "-r", "1", "-fa", "1", "-rtr", repack,
		"-t", strconv.Itoa(runtime.GOMAXPROCS(0)), "-o", "json")
	output := must(command.Output())
	var results [1]struct {
		Rate float64 `json:"avg_ts"`
	}
	return must(&results, json.Unmarshal(output, &results))[0].Rate
}
