// Command gpu times each tier of a GPU beside llama.cpp's Vulkan back end, with the same features switched off in both.
// They read the same GGUF files, and take turns. With no peer named, it times bugmap alone.
//
//	go run ./build/measure/gpu -batched-bench PATH MODEL.gguf...
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"path/filepath"
	"strings"
)

// The work that is timed.
const (
	windowTokens  = 512
	manyWindows   = 32
	writtenTokens = 32
	manySamples   = 8
)

var (
	batchedBench = flag.String("batched-bench", "", "llama.cpp's llama-batched-bench, built with Vulkan")
	adapter      = flag.Int("adapter", 0, "the index of the Vulkan device")
	tiers        = flag.String("tiers", "coopmat,dot,half,baseline", "the tiers to time")
	rounds       = flag.Int("rounds", 4, "how often each kind of work is timed")
)

// rates are in tokens a second. Each is the best of its rounds.
type rates struct{ oneWindow, manyWindows, oneSample, manySamples float64 }

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("name one or more GGUF files")
	}
	ctx := context.Background()
	fmt.Printf("| File | Tier | 1 window | %d windows | 1 sample | %d samples |\n", manyWindows, manySamples)
	fmt.Println("|---|---|--:|--:|--:|--:|")
	for _, file := range flag.Args() {
		for tier := range strings.SplitSeq(*tiers, ",") {
			ours := timeBugmap(ctx, file, tier)
			var peer rates
			if *batchedBench != "" {
				peer = timePeer(file, peerSwitches[tier])
			}
			printRow(file, tier, ours, peer)
			if *batchedBench != "" && tier == "coopmat" {
				printRow(file, "coopmat, beside the peer's defaults", ours, timePeer(file, nil))
			}
		}
	}
}

func printRow(file, tier string, ours, peer rates) {
	fmt.Printf("| %s | %s | %s | %s | %s | %s |\n", filepath.Base(file), tier,
		withRatio(ours.oneWindow, peer.oneWindow), withRatio(ours.manyWindows, peer.manyWindows),
		withRatio(ours.oneSample, peer.oneSample), withRatio(ours.manySamples, peer.manySamples))
}

func withRatio(ours, peer float64) string {
	if peer == 0 {
		return fmt.Sprintf("%.0f", ours)
	}
	return fmt.Sprintf("%.0f / %.0f = %.2f", ours, peer, ours/peer)
}
