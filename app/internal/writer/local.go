package writer

import (
	"context"
	"errors"
	"fmt"

	"bugmap/app/internal/engine"
	"bugmap/model"
)

// local is a model on our own engine.
type local struct{ engine *engine.Engine }

func (l local) Name() string { return l.engine.ModelName() }

func (l local) Model(context.Context) (string, error) { return l.Name(), nil }

func (l local) Close() error { return l.engine.Close() }

func (l local) Write(ctx context.Context, request Request) ([]Reply, error) {
	prompt, filled, err := l.promptOf(request)
	if err != nil {
		return nil, err
	}
	start := request.ReplyStart
	if filled {
		start = ""
	}
	samples, err := l.engine.Generate(ctx, model.Generation{
		Prompt:      prompt,
		Seeds:       request.Seeds,
		MaxTokens:   request.MaxTokens,
		Temperature: request.Temperature,
		TopP:        request.TopP,
		Stream:      func(sample int, text string) bool { return request.wantsMore(sample, start+text) },
	})
	if err != nil {
		return nil, err
	}
	replies := make([]Reply, len(samples))
	for i, sample := range samples {
		replies[i] = Reply{Text: start + sample.Text, Filled: filled, CutOff: sample.CutOff, Tokens: len(sample.Tokens)}
	}
	return replies, nil
}

func (l local) promptOf(request Request) (prompt []int32, fills bool, err error) {
	if gap := request.Gap; gap != nil {
		prompt, err = l.engine.Model().InfillPrompt(gap.Before, gap.After)
		if !errors.Is(err, model.ErrNoInfill) {
			return prompt, true, err
		}
	}
	if prompt, err = l.engine.Model().ChatPrompt(request.Messages, request.ReplyStart); err != nil {
		err = fmt.Errorf("%w: use an instruction-tuned model, or serve this one and give its URL", err)
	}
	return prompt, false, err
}
