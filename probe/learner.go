package probe

import (
	"context"
	"errors"
)

// passRows is about how many rows go through a network at once. More would fall out of the processor's cache.
const passRows = 1000

// learner runs examples through one part.
type learner struct {
	*network
	loader loader
}

func (l *learner) canLearnFrom(e Example) bool { return e.readings(l.part, l.probe.Design) != nil }

// loss sums the losses of examples. With learn set, it adds their gradients to the parameters'.
func (l *learner) loss(ctx context.Context, examples []Example, learn bool) (total float64, err error) {
	var passes [2][]Example // those with states and those without cannot share a pass
	var rows [2]int
	flush := func(kind int) {
		if len(passes[kind]) > 0 && err == nil {
			var loss float64
			loss, err = l.pass(ctx, passes[kind], learn)
			total += loss
		}
		passes[kind], rows[kind] = nil, 0
	}
	for _, e := range examples {
		kind := int(flag(e.Buggy.States == nil))
		passes[kind] = append(passes[kind], e)
		for _, reading := range e.readings(l.part, l.probe.Design) {
			rows[kind] += reading.Rows
		}
		if rows[kind] >= passRows {
			flush(kind)
		}
	}
	flush(0)
	flush(1)
	return total, err
}

func (l *learner) pass(ctx context.Context, examples []Example, learn bool) (loss float64, err error) {
	var readings []Reading
	counts := make([]int, len(examples)) // of each one's logits
	for i, e := range examples {
		for _, reading := range e.readings(l.part, l.probe.Design) {
			readings = append(readings, reading)
			if l.part == BAP {
				counts[i] += len(reading.Stretches())
			} else {
				counts[i] += len(reading.Lines) * lineLogitCols
			}
		}
	}
	l.Reset()
	states, passages, err := l.loader.load(l.Tape, readings, l.probe.Backbone.Width)
	if err != nil {
		return 0, err
	}
	out := l.logits(pack(l.Tape, states, passages))
	if err := errors.Join(l.err, l.Run(ctx)); err != nil {
		return 0, err
	}
	logits, err := l.Read(out)
	if err != nil {
		return 0, err
	}
	gradient := make([]float32, len(logits))
	start := 0
	for i, e := range examples {
		end := start + counts[i]
		if l.part == BAP {
			loss += bapLoss(e, logits[start:end], gradient[start:end])
		} else {
			loss += headLoss(e, logits[start:end], gradient[start:end])
		}
		start = end
	}
	if learn {
		err = l.Backward(ctx, out, gradient)
	}
	return loss, err
}
