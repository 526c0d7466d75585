package engine

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"runtime"
	"strconv"

	"golang.org/x/sync/errgroup"

	"bugmap/app/internal/store/cache"
	"bugmap/model"
	"bugmap/probe"
)

// statesFormat is part of the keys of kept readings: change it with their encoding.
const statesFormat = "states/2"

func (e *Engine) readingKey(in Input, part string) cache.Key {
	return cache.KeyOf(statesFormat, e.ReaderIdentity(), part, strconv.Itoa(in.text.ContextBytes), in.text.Text)
}

// Extract reads the inputs whose predictions, or the states that a design takes, are not yet in the cache, and keeps
// them there. It tells progress the rows that it has read, and has to read.
func (e *Engine) Extract(
	ctx context.Context,
	inputs []Input,
	design probe.Design,
	progress func(done, total int),
) error {
	identity := e.ReaderIdentity()
	missing, total := e.uncached(inputs, design)
	for done := 0; len(missing) > 0; {
		progress(done, total)
		count := 1
		rows := missing[0].Rows()
		for ; count < len(missing) && rows+missing[count].Rows() <= e.Device().BatchTokens; count++ {
			rows += missing[count].Rows()
		}
		if err := e.withReader(ctx, func() error { return e.extractBatch(ctx, missing[:count], design) }); err != nil {
			return err
		}
		missing = missing[count:]
		done += rows
	}
	// A GPU that failed on the way has left states under its own name.
	if missing, _ := e.uncached(inputs, design); len(missing) > 0 && e.ReaderIdentity() != identity {
		return e.Extract(ctx, missing, design, progress)
	}
	return nil
}

func (e *Engine) uncached(inputs []Input, design probe.Design) (missing []Input, rows int) {
	listed := map[cache.Key]bool{}
	for _, in := range inputs {
		key := e.readingKey(in, "predictions")
		hasStates := design.Portable || e.options.Cache.Has(e.readingKey(in, strconv.Itoa(design.Depth)))
		if isKept := hasStates && e.options.Cache.Has(key); !isKept && !listed[key] {
			missing = append(missing, in)
			rows += in.Rows()
			listed[key] = true
		}
	}
	return missing, rows
}

func (e *Engine) extractBatch(ctx context.Context, inputs []Input, design probe.Design) error {
	readings, states, err := e.readFor(ctx, inputs, design)
	if err != nil {
		return err
	}
	for i, in := range inputs {
		predictions, _ := binary.Append(nil, binary.LittleEndian, readings[i].Predictions) // they have a fixed size
		if err := e.options.Cache.Put(e.readingKey(in, "predictions"), predictions); err != nil {
			return fmt.Errorf("keeping the model's predictions: %w", err)
		}
	}
	if design.Portable {
		return nil
	}
	values := make([]float32, states.Rows()*states.Cols())
	if err := e.device.Read(states, values); err != nil {
		return err
	}
	// One core compresses states more slowly than a GPU makes them.
	var writers errgroup.Group
	writers.SetLimit(cmp.Or(e.options.Threads, runtime.GOMAXPROCS(0)))
	for _, in := range inputs {
		own := values[:in.Rows()*states.Cols()]
		values = values[len(own):]
		key := e.readingKey(in, strconv.Itoa(design.Depth))
		writers.Go(func() error { return e.options.Cache.Put(key, probe.Compress(own, states.Cols())) })
	}
	if err := writers.Wait(); err != nil {
		return fmt.Errorf("keeping hidden states: %w", err)
	}
	return nil
}

// Extracted gives the reading of an input that Extract has seen. Any goroutine may load its states.
func (e *Engine) Extracted(in Input, design probe.Design) (probe.Reading, error) {
	predictions, err := e.cachedPredictions(in)
	if err != nil {
		return probe.Reading{}, err
	}
	return e.cachedReading(in, predictions, design), nil
}

func (e *Engine) cachedReading(in Input, predictions []model.Prediction, design probe.Design) probe.Reading {
	reading := probe.Reading{Passage: in.read(predictions, e.scale)}
	if !design.Portable {
		key := e.readingKey(in, strconv.Itoa(design.Depth))
		reading.States = func() (probe.States, error) { return e.kept(key) }
	}
	return reading
}

func (e *Engine) cachedPredictions(in Input) ([]model.Prediction, error) {
	data, err := e.kept(e.readingKey(in, "predictions"))
	if err != nil {
		return nil, err
	}
	predictions := make([]model.Prediction, len(in.scored))
	_, err = binary.Decode(data, binary.LittleEndian, predictions)
	return predictions, err
}

func (e *Engine) kept(key cache.Key) ([]byte, error) {
	data, found := e.options.Cache.Get(key)
	if !found {
		return nil, errors.New(
			"hidden states in the cache were damaged or deleted: run the same command to read them again",
		)
	}
	return data, nil
}
