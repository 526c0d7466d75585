// Command fitproject fits the weights that rank a project's functions to the later faults of old commits.
// docs/training.md has its command.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"bugmap/app/internal/core"
	"bugmap/app/internal/engine"
	"bugmap/app/internal/lab/evaluate/hindsight"
	"bugmap/app/internal/scan"
	"bugmap/plugins"
)

func main() {
	plugins.HandOver()
	list := flag.String("list", "build/measure/audits.txt", "the `file` that lists the repositories and their commits")
	clones := flag.String("clones", "", "the `folder` that has each as OWNER/NAME, at its last commit")
	output := flag.String("o", "app/internal/score/weights/project.json", "the `file` to write")
	flag.Parse()
	if err := run(context.Background(), *list, *clones, *output); err != nil {
		say("fitproject: " + err.Error())
		os.Exit(2)
	}
}

func say(message string) { fmt.Fprintln(os.Stderr, message) }

func run(ctx context.Context, list, clones, output string) error {
	if clones == "" {
		return errors.New("name the folder of the clones with -clones")
	}
	text, err := os.ReadFile(list)
	if err != nil {
		return err
	}
	c, err := core.New(core.Options{Notice: say})
	if err != nil {
		return err
	}
	defer c.Close()
	eng, err := c.OpenEngine(ctx, nil)
	if err != nil {
		return err
	}
	var samples []*hindsight.Sample
	for row := range strings.Lines(string(text)) {
		if !strings.HasPrefix(row, "training ") {
			continue
		}
		sample, err := sampleOf(ctx, c, eng, clones, row)
		if err != nil {
			return fmt.Errorf("%s: %w", strings.TrimSpace(row), err)
		}
		samples = append(samples, sample)
	}
	weights, err := hindsight.Fit(samples, os.Stdout)
	if err != nil {
		return err
	}
	encoded, err := json.MarshalIndent(weights, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(output, append(encoded, '\n'), 0o644)
}

func sampleOf(ctx context.Context, c *core.Core, eng *engine.Engine, clones, row string) (*hindsight.Sample, error) {
	var repository, commit, end, folder string
	if _, err := fmt.Sscanf(row, "training %s %s %s %s", &repository, &commit, &end, &folder); err != nil {
		return nil, err
	}
	paths := []string{filepath.Join(clones, repository, folder)}
	past, err := hindsight.Open(ctx, commit, paths, c.Plugins(), c.Cache(), func(int) {}, say)
	if err != nil {
		return nil, err
	}
	defer past.Close()
	if past.End() != end {
		return nil, fmt.Errorf("the clone is at %.12s: check out the listed last commit", past.End())
	}
	return past.Sample(ctx, eng, scan.Options{Plugins: c.Plugins(), Cache: c.Cache(), Notice: say})
}
