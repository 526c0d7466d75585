// Command prefill times bugmap beside ik_llama.cpp at the same work: 512-token windows, all layers,
// logits for the last token. The two take turns, so that a noisy machine slows both alike.
//
//	go run ./build/measure/prefill -bugmap ./bugmap -llama-bench PATH [-scan FOLDER] MODEL.gguf...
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
	"time"
)

var (
	bugmap     = flag.String("bugmap", "./bugmap", "the bugmap program")
	model      = flag.String("model", "", "the model that the GGUF files hold, if not the default one")
	llamaBench = flag.String("llama-bench", "llama-bench", "ik_llama.cpp's benchmark, built for this processor")
	device     = flag.String("device", "cpu", "bugmap's device")
	threads    = flag.Int("threads", runtime.GOMAXPROCS(0), "threads for both")
	turns      = flag.Int("turns", 3, "how often each takes a turn")
	rounds     = flag.Int("rounds", 3, "timed runs in a turn")
	folder     = flag.String("scan", "", "a folder to scan in each turn, with an empty cache")
)

func main() {
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("name the model in one or more GGUF formats")
	}
	ours, peer := map[string]float64{}, map[string]float64{}
	for range *turns {
		timePasses(ours)
		for _, file := range flag.Args() {
			timePeer(file, peer)
		}
		if *folder != "" {
			timeColdScan(ours)
		}
	}

	fmt.Printf(
		"Tokens a second, the best of %d turns of %d runs, on %d threads, and the ratio to ik_llama.cpp's best\n",
		*turns,
		*rounds,
		*threads,
	)
	best := slices.Max(slices.Collect(maps.Values(peer)))
	for _, rates := range []map[string]float64{peer, ours} {
		for _, name := range slices.Sorted(maps.Keys(rates)) {
			fmt.Printf("%8.1f  %.2f  %s\n", rates[name], rates[name]/best, name)
		}
	}
}

func raise(best map[string]float64, name string, rate float64) { best[name] = max(best[name], rate) }

func timePasses(best map[string]float64) {
	var result struct {
		Devices [1]struct {
			Prefill float64 `json:"prefill_tokens_per_second"`
			Scan    float64 `json:"scan_tokens_per_second"`
		}
	}
	run(&result, bugmapCommand("bench", "--rounds", strconv.Itoa(*rounds)))
	raise(best, "bugmap, prefill", result.Devices[0].Prefill)
	raise(best, "bugmap, with logits for every token", result.Devices[0].Scan)
}

// timeColdScan counts all that a first scan pays for, from checking the weights and compiling the plugins to the
// report.
func timeColdScan(best map[string]float64) {
	cache, err := os.MkdirTemp("", "bugmap-cold")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(cache)
	var result struct {
		Tokens int
		Cached int `json:"cached_tokens"`
	}
	command := bugmapCommand("scan", *folder)
	command.Env = append(os.Environ(), "BUGMAP_CACHE="+cache)
	start := time.Now()
	run(&result, command)
	read := result.Tokens - result.Cached
	raise(best, fmt.Sprintf("bugmap, a cold scan of %d tokens", read), float64(read)/time.Since(start).Seconds())
}

func bugmapCommand(args ...string) *exec.Cmd {
	args = append(args, "--device", *device, "--threads", strconv.Itoa(*threads), "--format", "json")
	if *model != "" {
		args = append(args, "--model", *model)
	}
	return exec.Command(*bugmap, args...)
}

// timePeer times a model file with flash attention, as it is stored and with its rows interleaved.
func timePeer(file string, best map[string]float64) {
	for _, repack := range []string{"0", "1"} {
		var results [1]struct {
			Rates []float64 `json:"samples_ts"`
		}
		run(
			&results,
			exec.Command(*llamaBench, "-m", file, "-p", "512", "-n", "0", "-r", strconv.Itoa(*rounds), "-fa", "1",
				"-rtr", repack, "-t", strconv.Itoa(*threads), "-o", "json"),
		)
		raise(best, "ik_llama.cpp, "+file+", repacking "+repack, slices.Max(results[0].Rates))
	}
}

func run(result any, command *exec.Cmd) {
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err == nil {
		err = json.Unmarshal(output, result)
	}
	if err != nil {
		log.Fatalf("%s: %v", command.Path, err)
	}
}
