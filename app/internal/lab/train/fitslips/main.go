// Command fitslips measures how many small fixes the built-in edits reproduce, and fits the weights of package slips.
// build/measure/slips.sh runs it. It is here because Go lets nothing outside app import app's internal packages.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bugmap/app/internal/lab/corpus"
	"bugmap/plugins"
)

func main() {
	plugins.HandOver()
	weights := flag.String("weights", "", "fit the weights, and write them to this `file`")
	misses := flag.String(
		"misses",
		"",
		"write the hunks that no edit reproduces to this `file`, but for projects held back",
	)
	flag.Parse()
	if err := run(context.Background(), flag.Args(), *weights, *misses); err != nil {
		fmt.Fprintln(os.Stderr, "fitslips:", err)
		os.Exit(2)
	}
}

func run(ctx context.Context, paths []string, weightsPath, missesPath string) error {
	fixes, err := readSmallFixes(ctx, paths)
	if err != nil {
		return err
	}
	if len(fixes) == 0 {
		return errors.New("name at least one bug set that has small fixes")
	}
	printRecall(fixes)
	printKinds(fixes)
	training := slices.DeleteFunc(slices.Clone(fixes), func(fix *smallFix) bool { return fix.heldBack })
	if missesPath != "" {
		if err := writeJSON(missesPath, missesOf(training)); err != nil {
			return err
		}
	}
	if weightsPath == "" {
		return nil
	}
	weights, err := fit(training)
	if err != nil {
		return err
	}
	printRanks(fixes, weights)
	return writeJSON(weightsPath, weights)
}

func readSmallFixes(ctx context.Context, paths []string) (fixes []*smallFix, err error) {
	host, err := plugins.Open(plugins.Options{})
	if err != nil {
		return nil, err
	}
	defer host.Close()
	for _, path := range paths {
		bugs, err := corpus.ReadSet(path)
		if err != nil {
			return nil, err
		}
		set, _, _ := strings.Cut(filepath.Base(path), ".")
		for _, bug := range bugs {
			plugin := host.ForFile(corpus.FileName(bug.Language, host))
			if plugin == nil || bug.Fixed == "" {
				continue
			}
			fix, err := smallFixOf(ctx, plugin, set, bug)
			if err != nil {
				return nil, fmt.Errorf("%s: %s: %w", path, bug.ID, err)
			}
			if fix != nil {
				fixes = append(fixes, fix)
			}
		}
	}
	return fixes, nil
}

type miss struct {
	Set, Language  string
	Removed, Added []string
}

func missesOf(fixes []*smallFix) (misses []miss) {
	for _, fix := range fixes {
		if fix.kind == "" {
			misses = append(misses, miss{fix.set, fix.language, fix.removed, fix.added})
		}
	}
	return misses
}

func writeJSON(path string, value any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text.String()), 0o644)
}
