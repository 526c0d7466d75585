package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

var peerBatch = flag.Int("peer-batch", 8192, "how many tokens the peer reads at once")

// peerSwitches leave llama.cpp the features that each tier has.
var peerSwitches = map[string][]string{
	"coopmat":  {"COOPMAT2"},
	"dot":      {"COOPMAT2", "COOPMAT"},
	"half":     {"COOPMAT2", "COOPMAT", "INTEGER_DOT_PRODUCT"},
	"baseline": {"COOPMAT2", "COOPMAT", "INTEGER_DOT_PRODUCT", "F16"},
}

// timePeer runs it with every layer on the GPU, and with flash attention.
func timePeer(file string, switchedOff []string) (best rates) {
	round := fmt.Sprintf("1,%d,%d,", manySamples, manyWindows)
	command := exec.Command(*batchedBench, "-m", file, "-ngl", "99", "-fa", "on", "-fit", "off",
		"-c", strconv.Itoa(manyWindows*(windowTokens+256)),
		"-b", strconv.Itoa(manyWindows*windowTokens), "-ub", strconv.Itoa(*peerBatch),
		"-npp", strconv.Itoa(windowTokens), "-ntg", strconv.Itoa(writtenTokens),
		"-npl", strings.TrimSuffix(strings.Repeat(round, *rounds), ","), "--output-format", "jsonl")
	command.Env = append(os.Environ(), fmt.Sprint("GGML_VK_VISIBLE_DEVICES=", *adapter))
	for _, feature := range switchedOff {
		command.Env = append(command.Env, "GGML_VK_DISABLE_"+feature+"=1")
	}
	var messages bytes.Buffer
	command.Stderr = &messages
	output, err := command.Output()
	for line := range bytes.Lines(output) {
		best.add(line)
	}
	if err != nil || best.oneWindow == 0 {
		log.Fatalf("%s gave no figures: %v\n%s", *batchedBench, err, &messages)
	}
	return best
}

// add takes in one line of the peer's output, if that is a result.
func (best *rates) add(line []byte) {
	var result struct {
		Sequences int     `json:"pl"`
		Reading   float64 `json:"speed_pp"`
		Writing   float64 `json:"speed_tg"`
	}
	if json.Unmarshal(line, &result) != nil {
		return
	}
	switch result.Sequences {
	case 1:
		best.oneWindow = max(best.oneWindow, result.Reading)
		best.oneSample = max(best.oneSample, result.Writing)
	case manySamples:
		best.manySamples = max(best.manySamples, result.Writing)
	case manyWindows:
		best.manyWindows = max(best.manyWindows, result.Reading)
	}
}
