package model

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"bugmap/model/internal/sampling"
	"bugmap/model/internal/transformer"
	"bugmap/model/tensor"
)

const (
	// MostSamples is how many samples one Generation may have.
	MostSamples = 64
	// A step drafts at most longestDraft tokens for a sample, and draftBudget for all. Beyond that a CPU is no longer
	// waiting for the weights to arrive, and wrong guesses cost time.
	longestDraft, draftBudget = 11, 40
)

// Generation asks for samples of the text after a prompt. They share one reading of it, and are decoded as one batch.
type Generation struct {
	Prompt []int32
	// Seeds has one item for each sample.
	Seeds     []uint64
	MaxTokens int
	// A Temperature of 0 takes the likeliest token. A TopP of 0 or 1 leaves none out.
	Temperature, TopP float64
	// NoDrafts decodes one token a step. Drafts are guesses from the text so far, which the same step verifies: they
	// change how long a sample takes, and not what it is.
	NoDrafts bool
	// Stream, if set, gets each sample's text so far after each token that ends a character. False ends the sample.
	Stream func(sample int, text string) (more bool)
}

// Sample is one generated text, without the token that ended it.
type Sample struct {
	Text   string
	Tokens []int32
	// CutOff means that it was ended by MaxTokens, or by the end of the model's context.
	CutOff bool
	// Steps is how many passes of the model it took.
	Steps int
}

// Generate writes the samples.
func (r *Reader) Generate(ctx context.Context, g Generation) ([]Sample, error) {
	c, info := r.model.config, r.device.Info()
	switch {
	case len(g.Prompt) == 0 || g.MaxTokens < 1 || len(g.Seeds) < 1 || len(g.Seeds) > MostSamples:
		return nil, fmt.Errorf("generating takes a prompt, a limit of tokens, and from 1 to %d seeds", MostSamples)
	case !(g.Temperature >= 0 && g.Temperature <= 100 && g.TopP >= 0 && g.TopP <= 1):
		return nil, errors.New("the temperature must be from 0 to 100, and top-p from 0 to 1")
	case len(g.Prompt) >= c.Context:
		return nil, fmt.Errorf(
			"%w: it has %d tokens, and %s takes %d",
			ErrLongPrompt,
			len(g.Prompt),
			r.model.name,
			c.Context,
		)
	}
	g.MaxTokens = min(g.MaxTokens, c.Context-len(g.Prompt))
	rows, logitRows := len(g.Prompt)+len(g.Seeds)*g.MaxTokens, len(g.Seeds)+draftBudget
	if err := checkRoom(info, c.CacheBytes(rows, logitRows)); err != nil {
		return nil, fmt.Errorf("writing %d samples of %d tokens: %w", len(g.Seeds), g.MaxTokens, err)
	}
	cache, err := r.transformer.NewCache(rows, logitRows)
	if err != nil {
		return nil, err
	}
	defer cache.Free()
	d := decoder{Generation: g, reader: r, cache: cache, samples: make([]Sample, len(g.Seeds))}
	for err = d.readPrompt(ctx); err == nil && len(d.live) > 0; {
		err = d.step(ctx)
	}
	return d.samples, err
}

// ErrLongPrompt means that a prompt leaves no room in the model's context.
var ErrLongPrompt = errors.New("the prompt is too long")

type decoder struct {
	Generation
	reader  *Reader
	cache   *transformer.Cache
	samples []Sample
	live    []*pendingSample
	logits  []float32
}

// pendingSample is a sample that is being written. The cache has the prompt, and then MaxTokens rows for each sample.
type pendingSample struct {
	index   int
	sampler *sampling.Sampler
	// whole is the prompt and the sample. Its last token is not in the cache yet.
	whole []int32
	ended bool
}

func (d *decoder) run(ctx context.Context, continuations []transformer.Continuation) error {
	logits, err := d.reader.transformer.Continue(ctx, d.cache, continuations)
	if err != nil {
		return err
	}
	size := logits.Rows() * logits.Cols()
	d.logits = slices.Grow(d.logits[:0], size)[:size]
	return d.reader.device.Read(logits, d.logits)
}

func (d *decoder) readPrompt(ctx context.Context) error {
	end := 0
	for tokens := range slices.Chunk(d.Prompt, d.reader.device.Info().BatchTokens) {
		end += len(tokens)
		err := d.run(ctx, []transformer.Continuation{{Tokens: tokens, Rows: []tensor.Range{{End: end}}, Asked: 1}})
		if err != nil {
			return err
		}
	}
	for i, seed := range d.Seeds {
		g := &pendingSample{index: i, sampler: sampling.New(d.Temperature, d.TopP, seed), whole: slices.Clone(d.Prompt)}
		if err := d.accept(g, nil, d.logits); err != nil {
			return err
		} else if !g.ended {
			d.live = append(d.live, g)
		}
	}
	return nil
}

func (d *decoder) step(ctx context.Context) error {
	continuations := make([]transformer.Continuation, len(d.live))
	for i, g := range d.live {
		written, tokens := len(g.whole)-len(d.Prompt), []int32{g.whole[len(g.whole)-1]}
		if !d.NoDrafts {
			tokens = append(
				tokens,
				sampling.Draft(g.whole, min(longestDraft, draftBudget/len(d.live), d.MaxTokens-written-1))...)
		}
		first := len(d.Prompt) + g.index*d.MaxTokens
		own := tensor.Range{Start: first, End: first + written - 1 + len(tokens)}
		continuations[i] = transformer.Continuation{
			Tokens: tokens,
			Rows:   []tensor.Range{{End: len(d.Prompt)}, own},
			Asked:  len(tokens),
		}
	}
	if err := d.run(ctx, continuations); err != nil {
		return err
	}
	logits := d.logits
	for i, c := range continuations {
		if err := d.accept(d.live[i], c.Tokens[1:], logits); err != nil {
			return err
		}
		logits = logits[c.Asked*d.reader.model.config.Vocabulary:]
	}
	d.live = slices.DeleteFunc(d.live, func(g *pendingSample) bool { return g.ended })
	return nil
}

// accept draws a token from each row of logits, for as long as the row before had drafted what was drawn.
func (d *decoder) accept(g *pendingSample, draft []int32, logits []float32) error {
	m, sample := d.reader.model, &d.samples[g.index]
	sample.Steps++
	for row := 0; ; row++ {
		token, finite := g.sampler.Pick(logits[row*m.config.Vocabulary:][:m.config.Vocabulary])
		if !finite {
			return ErrNotFinite
		}
		g.ended = m.endsText(token)
		if g.ended {
			return nil
		}
		g.whole = append(g.whole, token)
		sample.Tokens, sample.Text = g.whole[len(d.Prompt):], sample.Text+m.TokenText(token)
		last, size := utf8.DecodeLastRuneInString(sample.Text)
		if d.Stream != nil &&
			(last != utf8.RuneError || size != 1) {
			g.ended = !d.Stream(g.index, sample.Text)
		}
		if !g.ended && len(sample.Tokens) == d.MaxTokens {
			g.ended, sample.CutOff = true, true
		}
		if g.ended || row == len(draft) || token != draft[row] {
			return nil
		}
	}
}
