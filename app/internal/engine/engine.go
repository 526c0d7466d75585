// Package engine owns the model, its probe, and the device that they run on. It imports source,
// score, cache, model, probe and gpu.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"bugmap/app/internal/store/cache"
	"bugmap/model"
	"bugmap/model/tensor"
	"bugmap/probe"
)

// Options choose the model and the device. The zero value is the default model on the best device.
type Options struct {
	Model   string
	Offline bool
	// Probe is a file, ShippedProbe, PortableProbe or NoProbe. By default it is the first of those that fits the model.
	Probe string
	// KeepStates has every window's hidden states kept in the Cache, where any probe of the same depth finds them.
	KeepStates bool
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
	// pendingNotice says why the engine left its GPU, until the user has been told.
	pendingNotice string

	probe                *probe.Probe
	probeName, probeHash string
	scorer               *probe.Scorer
	// scale is the level of the reader that a portable probe learnt from, over that of this one. Otherwise it is 1.
	scale float32
}

// Open opens the device, and then the model, which it may have to download.
func Open(ctx context.Context, options Options) (*Engine, error) {
	if options.KeepStates && options.Cache == nil {
		return nil, errors.New(
			"hidden states need a cache to be kept in: set BUGMAP_CACHE to a folder that can be written",
		)
	}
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
	e := &Engine{options: options, model: m, device: device, scale: 1}
	if err := e.openProbe(ctx); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

// OpenModel opens the model that the options name. Damaged weights would give a plausible heatmap,
// so files whose hashes are known are checked whenever they are new to the cache.
func OpenModel(ctx context.Context, options Options) (*model.Model, error) {
	m, err := model.Open(
		ctx,
		cmp.Or(options.Model, model.Default),
		model.Options{Offline: options.Offline, Progress: options.Download, Notice: options.Notice},
	)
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
	e.closeScorer()
	if e.reader != nil {
		e.reader.Close()
		e.reader = nil
	}
	return e.device.Close()
}

// ModelName is the name that the model was opened by.
func (e *Engine) ModelName() string { return e.model.Name() }

// Model is for laying out prompts.
func (e *Engine) Model() *model.Model { return e.model }

// Generate writes samples. If a GPU fails, they start again on the CPU.
func (e *Engine) Generate(ctx context.Context, generation model.Generation) (samples []model.Sample, err error) {
	err = e.withReader(ctx, func() (err error) {
		samples, err = e.reader.Generate(ctx, generation)
		return err
	})
	return samples, err
}

// TokenText gives the bytes that a token stands for.
func (e *Engine) TokenText(id int32) string { return e.model.TokenText(id) }

// Device describes the device now in use.
func (e *Engine) Device() tensor.Info { return e.device.Info() }

// OnGPU reports whether the device leaves the processor free.
func (e *Engine) OnGPU() bool { return e.Device().Kind != "cpu" && e.Device().Kind != "reference" }

// Identity changes with anything in the engine that shapes a score.
func (e *Engine) Identity() string {
	return fmt.Sprint(e.ReaderIdentity(), " ", e.probeHash, " ", e.options.KeepStates)
}

// ReaderIdentity changes with anything that shapes the model's own predictions.
func (e *Engine) ReaderIdentity() string {
	return e.model.Fingerprint() + " " + e.device.Info().Numerics
}

// WindowBytes is the length of the longest text that is sure to fit the model's context.
func (e *Engine) WindowBytes() int { return e.model.Shape().WindowTokens }

// withReader runs work on the reader, which it loads first if need be. If a GPU fails, it leaves that
// for good and runs work again. If the CPU fails too, the fault may not be the GPU's, so the move is told
// only if more work follows.
func (e *Engine) withReader(ctx context.Context, work func() error) error {
	if e.pendingNotice != "" {
		e.options.notice(e.pendingNotice)
		e.pendingNotice = ""
	}
	attempt := func() error {
		if err := e.load(ctx); err != nil {
			return err
		}
		return work()
	}
	cause := attempt()
	if cause == nil || ctx.Err() != nil || !e.OnGPU() || errors.Is(cause, model.ErrLongPrompt) {
		return cause
	}
	replacement, err := openCPU(ctx, e.options, "")
	if err != nil {
		return errors.Join(cause, err)
	}
	failed := e.Device().Name
	_ = e.closeDevice() // its failure is reported below
	e.device = replacement
	err = attempt()
	if err == nil {
		e.options.notice(
			fmt.Sprintf("%s failed (%v); the batch was redone on the CPU, which takes over", failed, cause),
		)
	} else {
		e.pendingNotice = fmt.Sprintf("earlier work failed on %s (%v), so the CPU has taken over", failed, cause)
	}
	return err
}

func (e *Engine) load(ctx context.Context) (err error) {
	if e.reader == nil {
		e.reader, err = e.model.Load(ctx, e.device)
	}
	if err == nil && e.probe != nil && e.scorer == nil {
		e.scorer, err = e.probe.Load(e.device, e.reader.Layers)
	}
	return err
}
