// Command prefill times bugmap beside llama.cpp at the same work: 512-token windows, all layers,
// logits for the last token. The two take turns, so that a noisy machine slows both alike.
//
//	go run ./build/measure/prefill -bugmap ./bugmap -llama-bench PATH MODEL.gguf...
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
)

var (
	bugmap     = flag.String("bugmap", "./bugmap", "the bugmap program")
	llamaBench = flag.String("llama-bench", "llama-bench", "llama.cpp's benchmark, built for this processor")
	device     = flag.String("device", "cpu", "bugmap's device")
	threads    = flag.Int("threads", runtime.GOMAXPROCS(0), "threads for both")
	turns      = flag.Int("turns", 3, "how often each takes a turn")
)

func main() {
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("name the default model in one or more GGUF formats")
	}
	var prefill, scan float64
	peer := map[string]float64{}
	for range *turns {
		var ours struct {
			Devices [1]struct {
				Prefill float64 `json:"prefill_tokens_per_second"`
				Scan    float64 `json:"scan_tokens_per_second"`
			}
		}
		run(&ours, *bugmap, "bench", "--device", *device, "--threads", strconv.Itoa(*threads), "--rounds", "3", "--format", "json")
		prefill, scan = max(prefill, ours.Devices[0].Prefill), max(scan, ours.Devices[0].Scan)
		for _, file := range flag.Args() {
			timePeer(file, peer)
		}
	}

	fmt.Printf("Tokens a second, the best of %d runs each, on %d threads\n", 3**turns, *threads)
	for _, name := range slices.Sorted(maps.Keys(peer)) {
		fmt.Printf("%8.0f  llama.cpp %s\n", peer[name], name)
	}
	best := slices.Max(slices.Collect(maps.Values(peer)))
	fmt.Printf("%8.0f  bugmap prefill: %.2f times llama.cpp's best\n", prefill, prefill/best)
	fmt.Printf("%8.0f  bugmap with logits for every token\n", scan)
}

// timePeer raises the best rates seen for a model file, with flash attention and without.
func timePeer(file string, best map[string]float64) {
	for _, flash := range []string{"0", "1"} {
		var results [1]struct {
			Rates []float64 `json:"samples_ts"`
		}
		run(&results, *llamaBench, "-m", file, "-p", "512", "-n", "0", "-r", "3", "-fa", flash, "-t", strconv.Itoa(*threads), "-o", "json")
		name := file + ", flash attention " + flash
		best[name] = max(best[name], slices.Max(results[0].Rates))
	}
}

func run(result any, program string, args ...string) {
	command := exec.Command(program, args...)
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err == nil {
		err = json.Unmarshal(output, result)
	}
	if err != nil {
		log.Fatalf("%s: %v", program, err)
	}
}
