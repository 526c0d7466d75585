package engine

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"strconv"

	"bugmap/app/internal/store/cache"
	"bugmap/model"
	"bugmap/model/tensor"
	"bugmap/probe"
)

// The names of Options.Probe that are not files.
const (
	ShippedProbe = "shipped"
	// PortableProbe serves any model.
	PortableProbe = "portable"
	// NoProbe scores by surprisal alone.
	NoProbe = "none"
)

// probeLimit is many times the size of a probe with the most heads, for the widest reader.
const probeLimit = 512 << 20

// openProbe refuses a named probe that does not fit. If no shipped one does, it says so and takes the
// portable one.
func (e *Engine) openProbe(ctx context.Context) error {
	switch name := e.options.Probe; name {
	case NoProbe:
		return nil
	case ShippedProbe:
		return e.UseProbe(ctx, name, probe.ShippedFor(e.Backbone()))
	case PortableProbe:
		return e.UseProbe(ctx, name, probe.Portable())
	case "":
		err := e.UseProbe(ctx, ShippedProbe, probe.ShippedFor(e.Backbone()))
		if errors.Is(err, probe.ErrOtherReader) {
			e.options.notice(fmt.Sprintf("%s has no probe of its own, so the portable one ranks lines", e.ModelName()))
			return e.UseProbe(ctx, PortableProbe, probe.Portable())
		}
		return err
	default:
		info, err := os.Stat(name)
		if err != nil {
			return fmt.Errorf("probe: %w", err)
		}
		if !info.Mode().IsRegular() || info.Size() > probeLimit {
			return fmt.Errorf("probe %s is not a regular file of at most %d MiB", name, probeLimit>>20)
		}
		data, err := os.ReadFile(name)
		if err != nil {
			return fmt.Errorf("probe: %w", err)
		}
		return e.UseProbe(ctx, name, data)
	}
}

// UseProbe scores with a probe's file from now on, if that was trained for the engine's reader.
func (e *Engine) UseProbe(ctx context.Context, name string, file []byte) error {
	hash := sha256.Sum256(file)
	p, err := probe.Parse(file)
	scale := 1.0
	switch {
	case err != nil:
	case p.Design.Portable:
		var level float64
		level, err = e.Level(ctx)
		scale = p.Backbone.Level / level
	default:
		err = e.checkBackbone(ctx, p, hex.EncodeToString(hash[:]))
	}
	if err != nil {
		return fmt.Errorf("probe %s: %w", name, err)
	}
	e.closeScorer()
	e.probe, e.probeName, e.probeHash = p, name, hex.EncodeToString(hash[:])
	e.scale = float32(scale)
	return nil
}

// Level gives the reader's mean surprisal at a token of probe.LevelText. It is remembered, as a match is.
func (e *Engine) Level(ctx context.Context) (float64, error) {
	key := cache.KeyOf("level", e.ReaderIdentity(), probe.LevelText)
	if kept, found := e.options.Cache.Get(key); found {
		return strconv.ParseFloat(string(kept), 64)
	}
	text := probe.LevelText[:min(len(probe.LevelText), e.WindowBytes())]
	nats, err := e.Surprisal(ctx, []Window{{Text: text}})
	if err != nil {
		return 0, err
	}
	const least = 0.1 // far under any real reader's
	level := max(nats[0]/float64(len(e.model.Tokenize(text))), least)
	_ = e.options.Cache.Put(key, fmt.Append(nil, level)) // it only costs the next run a reading
	return level, nil
}

// checkBackbone remembers a match, so that a scan that finds everything cached never loads the reader.
func (e *Engine) checkBackbone(ctx context.Context, p *probe.Probe, hash string) error {
	if err := p.CheckShape(e.Backbone()); err != nil {
		return err
	}
	key := cache.KeyOf("backbone", e.model.Fingerprint(), hash)
	if _, matched := e.options.Cache.Get(key); matched {
		return nil
	}
	canary, err := e.Canary(ctx, p.Design.Depth)
	if err == nil {
		err = p.CheckStates(canary)
	}
	if err == nil {
		_ = e.options.Cache.Put(key, nil) // it only costs the next run a check
	}
	return err
}

// Probe is the probe in use, or nil.
func (e *Engine) Probe() *probe.Probe { return e.probe }

// ProbeName is ShippedProbe, PortableProbe, the name of a file, or "" if there is no probe.
func (e *Engine) ProbeName() string { return e.probeName }

// ProbeHash is the SHA-256 of the probe's file.
func (e *Engine) ProbeHash() string { return e.probeHash }

// Backbone describes the reader as probes do.
func (e *Engine) Backbone() probe.Backbone {
	shape := e.model.Shape()
	return probe.Backbone{
		Name:         e.ModelName(),
		Layers:       shape.Layers,
		Width:        shape.Width,
		Vocabulary:   shape.Vocabulary,
		CanaryTokens: idsOf(e.model.Tokenize(probe.Canary)),
	}
}

// Canary gives the reader's states for probe.Canary.
func (e *Engine) Canary(ctx context.Context, depth int) (states []float32, err error) {
	tokens := e.Backbone().CanaryTokens
	err = e.withReader(ctx, func() error {
		readings, err := e.reader.Read(ctx, []model.Window{{Tokens: tokens, Context: len(tokens)}}, depth)
		if err == nil {
			states = readings[0].States[0]
		}
		return err
	})
	return states, err
}

func (e *Engine) closeScorer() {
	if e.scorer != nil {
		e.scorer.Close()
		e.scorer = nil
	}
}

// WithTrainingDevice gives work a CPU device of its own, and the reader's layers on it, which are loaded
// only if they are asked for. Any number of goroutines may call it.
func (e *Engine) WithTrainingDevice(
	ctx context.Context,
	threads int,
	work func(tensor.Device, probe.Layers) error,
) error {
	options := e.options
	options.Threads = threads
	device, err := openCPU(ctx, options, "")
	if err != nil {
		return err
	}
	var reader *model.Reader
	err = work(
		device,
		func(depth, count int, sequences []tensor.Range) (state tensor.Tensor, ops []tensor.Op, err error) {
			if reader == nil {
				if reader, err = e.model.Load(ctx, device); err != nil {
					return state, nil, err
				}
			}
			return reader.Layers(depth, count, sequences)
		},
	)
	return errors.Join(err, device.Close())
}
