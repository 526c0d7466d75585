package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"bugmap/app/internal/lab/redtests"
	"bugmap/app/internal/score"
)

func (o options) fit(projects []redtests.Project) error {
	weights, err := redtests.Fit(redtests.Store(o.store), projects, o.only, os.Stdout)
	if err != nil {
		return err
	}
	return o.writeWeights("failure.json", weights)
}

func (o options) calibrate(projects []redtests.Project) error {
	weights, bugs, err := redtests.Calibrate(redtests.Store(o.store), projects, o.only)
	if err != nil {
		return err
	}
	fmt.Printf("The confidence is fitted to %d bugs.\n", bugs)
	return o.writeWeights("confidence.json", weights)
}

func (o options) chances(projects []redtests.Project) error {
	right, err := redtests.ReadRightPatches(o.right)
	if err != nil {
		return err
	}
	weights, patches, err := redtests.CalibratePatches(redtests.Store(o.store), projects, right, o.only)
	if err != nil {
		return err
	}
	fmt.Printf("The chance is fitted to %d patches.\n", patches)
	return o.writeWeights("patch.json", weights)
}

func (o options) writeWeights(name string, weights score.Weights) error {
	text, err := json.MarshalIndent(weights, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(o.weights, name), append(text, '\n'), 0o666)
}
