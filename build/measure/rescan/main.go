// Command rescan times a scan after an edit to one function, beside the forward pass of what that scan read. It works
// on a copy of the project, where it renames WORD in FILE anew for each turn.
//
//	go run ./build/measure/rescan -bugmap ./bugmap FOLDER FILE WORD
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

var (
	bugmap = flag.String("bugmap", "./bugmap", "the bugmap program")
	turns  = flag.Int("turns", 9, "how many edits to time")
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	flag.Parse()
	if flag.NArg() != 3 {
		log.Fatal("name a folder, a file in it, and a word that only one of the file's functions has")
	}
	project := must(os.MkdirTemp("", "bugmap-rescan"))
	defer os.RemoveAll(project)
	check(os.CopyFS(project, os.DirFS(flag.Arg(0))))
	file, word := filepath.Join(project, flag.Arg(1)), flag.Arg(2)
	original := must(os.ReadFile(file))
	scan(project)

	var bench struct {
		Devices [1]struct {
			Rate float64 `json:"scan_tokens_per_second"`
		}
	}
	check(json.Unmarshal(run("bench"), &bench))
	var unchanged, edited, forward []float64
	for range *turns {
		seconds, _ := scan(project)
		unchanged = append(unchanged, seconds)
		// The cache may hold the edits of an earlier run.
		renamed := fmt.Append(nil, word, time.Now().UnixMilli()%1e8)
		check(os.WriteFile(file, bytes.ReplaceAll(original, []byte(word), renamed), 0o600))
		seconds, tokens := scan(project)
		if tokens == 0 {
			check(errors.New("the edit changed nothing that is scanned"))
		}
		edited, forward = append(edited, seconds), append(forward, float64(tokens)/bench.Devices[0].Rate)
	}
	fmt.Printf("Seconds, the median of %d\n%6.2f  unchanged\n%6.2f  after an edit\n%6.2f  of which the forward pass\n",
		*turns, median(unchanged), median(edited), median(forward))
}

// scan gives the tokens that did not come from the cache.
func scan(project string) (seconds float64, tokens int) {
	start := time.Now()
	output := run("scan", project)
	seconds = time.Since(start).Seconds()
	var report struct {
		Tokens int
		Cached int `json:"cached_tokens"`
	}
	check(json.Unmarshal(output, &report))
	return seconds, report.Tokens - report.Cached
}

func run(args ...string) []byte {
	command := exec.Command(*bugmap, append(args, "--device", "cpu", "--format", "json")...)
	command.Stderr = os.Stderr
	return must(command.Output())
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
