// Package engine owns the model and the device that it runs on. It imports source, evidence, cache,
// model and gpu.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"bugmap/app/internal/cache"
	"bugmap/app/internal/evidence"
	"bugmap/app/internal/source"
	"bugmap/model"
	"bugmap/model/tensor"
)

// Options choose the model and the device. The zero value is the default model on the best device.
type Options struct {
	Model   string
	Offline bool
	// Device is auto, reference, cpu[/TIER], or a selector of package gpu.
	Device  string
	Threads int
	// Cache, if set, keeps which GPUs and models have passed their checks.
	Cache *cache.Store
	// Download, if set, is called as a model file arrives.
	Download func(file string, done, total int64)
	// Notice, if set, is told whenever the engine falls back to something else.
	Notice func(message string)
}

func (o Options) notice(message string) {
	if o.Notice != nil {
		o.Notice(message)
	}
}

// Engine scores windows. Prepare may be called at any time; the rest serves one goroutine.
type Engine struct {
	options Options
	model   *model.Model
	device  tensor.Device
	// reader is loaded for the first batch, so a scan that finds everything cached never pays for it.
	reader *model.Reader
}

// Open opens the device, and then the model, which it may have to download.
func Open(ctx context.Context, options Options) (*Engine, error) {
	device, err := openDevice(ctx, options)
	if failure, ok := errors.AsType[gpuFailure](err); ok {
		options.notice(fmt.Sprintf("%v; using the CPU instead", failure))
		device, err = openCPU(ctx, options, "")
	}
	if err != nil {
		return nil, err
	}
	m, err := OpenModel(ctx, options)
	if err != nil {
		return nil, errors.Join(err, device.Close())
	}
	return &Engine{options: options, model: m, device: device}, nil
}

// OpenModel opens the model that the options name. Damaged weights would give a plausible heatmap,
// so files whose hashes are known are checked whenever they are new to the cache.
func OpenModel(ctx context.Context, options Options) (*model.Model, error) {
	m, err := model.Open(ctx, cmp.Or(options.Model, model.Default), model.Options{Offline: options.Offline, Progress: options.Download})
	if err != nil {
		return nil, err
	}
	key := cache.KeyOf("verified", m.Fingerprint())
	if _, verified := options.Cache.Get(key); !verified {
		if err := m.Verify(); err != nil && !errors.Is(err, model.ErrNoHash) {
			return nil, errors.Join(err, m.Close())
		}
		_ = options.Cache.Put(key, nil) // it only costs the next run a check
	}
	return m, nil
}

// VerifyModel checks the hashes of a model that is on this machine.
func VerifyModel(ctx context.Context, name string) error {
	m, err := model.Open(ctx, name, model.Options{Offline: true})
	if err != nil {
		return err
	}
	return errors.Join(m.Verify(), m.Close())
}

// Close releases the device and the model.
func (e *Engine) Close() error { return errors.Join(e.closeDevice(), e.model.Close()) }

func (e *Engine) closeDevice() error {
	if e.reader != nil {
		e.reader.Close()
		e.reader = nil
	}
	return e.device.Close()
}

// ModelName is the name that the model was opened by.
func (e *Engine) ModelName() string { return e.model.Name() }

// Device describes the device now in use.
func (e *Engine) Device() tensor.Info { return e.device.Info() }

// OnGPU reports whether the device leaves the processor free.
func (e *Engine) OnGPU() bool { return e.Device().Kind != "cpu" && e.Device().Kind != "reference" }

// Identity changes with anything in the engine that shapes a score.
func (e *Engine) Identity() string { return e.model.Fingerprint() + " " + e.device.Info().Numerics }

// WindowBytes is the length of the longest text that is sure to fit the model's context.
func (e *Engine) WindowBytes() int { return e.model.Shape().WindowTokens }

// Input is a tokenised window.
type Input struct {
	window model.Window
	scored []source.Span
}

// Rows is what the input adds to a batch.
func (in Input) Rows() int { return len(in.window.Tokens) + 1 }

// Prepare tokenises a text whose first contextBytes are only there to be read. A token that
// straddles that edge is scored, from the edge on.
func (e *Engine) Prepare(text string, contextBytes int) Input {
	var in Input
	for _, token := range e.model.Tokenize(text) {
		in.window.Tokens = append(in.window.Tokens, token.ID)
		if token.End <= contextBytes {
			in.window.Context++
		} else {
			in.scored = append(in.scored, source.Span{Start: max(token.Start, contextBytes), End: token.End})
		}
	}
	return in
}

// Score reads inputs as one batch, and returns the scored tokens of each, placed in its own text.
func (e *Engine) Score(ctx context.Context, inputs []Input) ([][]evidence.Token, error) {
	windows := make([]model.Window, len(inputs))
	for i, in := range inputs {
		windows[i] = in.window
	}
	readings, err := e.read(ctx, windows)
	if err != nil && ctx.Err() == nil && e.OnGPU() {
		readings, err = e.replayOnCPU(ctx, windows, err)
	}
	if err != nil {
		return nil, err
	}
	tokens := make([][]evidence.Token, len(inputs))
	for i, in := range inputs {
		tokens[i] = make([]evidence.Token, len(in.scored))
		for j, span := range in.scored {
			tokens[i][j] = evidence.Token{Span: span, Surprisal: -readings[i].Predictions[j].LogProb}
		}
	}
	return tokens, nil
}

func (e *Engine) read(ctx context.Context, windows []model.Window) (readings []model.Reading, err error) {
	if e.reader == nil {
		if e.reader, err = e.model.Load(ctx, e.device); err != nil {
			return nil, err
		}
	}
	return e.reader.Read(ctx, windows)
}

// replayOnCPU leaves a GPU that failed, for good. If the CPU fails too, the fault is not the GPU's,
// and nothing is said of it.
func (e *Engine) replayOnCPU(ctx context.Context, windows []model.Window, cause error) ([]model.Reading, error) {
	replacement, err := openCPU(ctx, e.options, "")
	if err != nil {
		return nil, errors.Join(cause, err)
	}
	failed := e.Device().Name
	_ = e.closeDevice() // whatever is wrong with it has just been seen
	e.device = replacement
	readings, err := e.read(ctx, windows)
	if err == nil {
		e.options.notice(fmt.Sprintf("%s failed (%v); the batch was redone on the CPU, which takes over", failed, cause))
	}
	return readings, err
}
