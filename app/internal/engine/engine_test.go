package engine

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"bugmap/gpu"
	"bugmap/model"
	"bugmap/model/cpu"
	"bugmap/model/tensor"
)

type lostGPU struct{ tensor.Device }

func (lostGPU) Info() tensor.Info { return tensor.Info{Kind: "vulkan", Name: "a card", BatchTokens: 8} }

func (lostGPU) Run(context.Context, []tensor.Op) error { return errors.New("the device was lost") }

func TestNoWorkGoesOnOnTheCPUUntold(t *testing.T) {
	m, err := model.Random("tiny")
	if err != nil {
		t.Fatal(err)
	}
	var notices []string
	e := &Engine{
		model:   m,
		device:  lostGPU{cpu.Reference()},
		options: Options{Notice: func(message string) { notices = append(notices, message) }},
	}
	defer e.Close()
	if _, err := e.Generate(t.Context(), model.Generation{}); err == nil || len(notices) > 0 {
		t.Fatalf("work that fails on both devices gives %v, and the notices %q", err, notices)
	}
	for range 2 {
		if _, err := e.Surprisal(t.Context(), []Window{{Text: "a"}}); err != nil {
			t.Fatal(err)
		}
	}
	if len(notices) != 1 || !strings.Contains(notices[0], "a card") {
		t.Errorf("on %s, the notices are %q", e.Device().Kind, notices)
	}
}

func TestASurveyChoosesNothingThatOpenWouldRefuse(t *testing.T) {
	t.Setenv("BUGMAP_DISABLE", "vulkan,gl,coopmatt")
	statuses := Survey(t.Context(), Options{})
	if slices.ContainsFunc(statuses, func(s gpu.Status) bool { return s.Chosen }) ||
		!strings.Contains(statuses[len(statuses)-1].Why, `"coopmatt"`) {
		t.Errorf("%+v", statuses)
	}
}
