package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/repair"
	"bugmap/app/internal/source"
	"bugmap/app/internal/writer"
	"bugmap/model"
	"bugmap/plugins/sdk"
)

const candidateTokens = 512

// failingCandidate has the writer try a description until it writes a program that runs and fails, or gives "".
// One program for each description keeps the tasks independent.
func (s *Study) failingCandidate(ctx context.Context, key Key, task corpus.Bug) (string, error) {
	for number := range s.Log.design.Candidates {
		if number == len(s.Log.attempts[key][Candidate]) {
			request := candidateRequest(task)
			request.Seeds = []uint64{s.seedOf(key.ID, Candidate, number)}
			replies, err := s.Writer.Write(ctx, request)
			if err != nil {
				return "", writerFailure{fmt.Errorf("the writer failed: %w", err)}
			}
			a := Attempt{
				Key:     key,
				Arm:     Candidate,
				Number:  number,
				Outcome: CutOff,
				Tokens:  replies[0].Tokens,
				Code:    replies[0].Code(),
			}
			task.Buggy = a.Code
			if !replies[0].CutOff {
				a.Outcome, err = s.testCandidate(ctx, task)
			}
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return "", err
			}
			if err := s.Log.add(entry{Attempt: &a}); err != nil {
				return "", err
			}
		}
		if a := s.Log.attempts[key][Candidate][number]; a.Outcome == Failed {
			return a.Code, nil
		}
	}
	return "", nil
}

func candidateRequest(task corpus.Bug) writer.Request {
	question := fmt.Sprintf(
		"Write the function %s.\nWhat it should do: %s\n",
		task.EntryPoint,
		source.Decode([]byte(task.Spec)),
	)
	if !source.IsBlank(task.Prefix) {
		question += "It goes after this code:\n" + writer.Fenced(task.Language, source.Decode([]byte(task.Prefix)))
	}
	if task.ExampleTests != "" {
		question += "It should pass these tests:\n" + writer.Fenced(
			task.Language,
			source.Decode([]byte(task.ExampleTests)),
		)
	}
	request := repair.CodeRequest(task.Language, candidateTokens)
	request.Messages = []model.Message{
		{
			Role:    "system",
			Content: "You are an expert programmer. You answer with one block of code, and nothing else.",
		},
		{Role: "user", Content: question},
	}
	return request
}

// testCandidate counts a program that lacks the function, or does not build, as one that did not parse.
func (s *Study) testCandidate(ctx context.Context, task corpus.Bug) (_ Outcome, err error) {
	p, _, err := s.open(ctx, task)
	if p != nil {
		defer func() { err = errors.Join(err, p.Harness.Close()) }()
	}
	if err != nil {
		return "", err
	}
	if outline := p.site.Outline; len(outline.Errors) > 0 ||
		!slices.ContainsFunc(outline.Functions, func(f sdk.Function) bool { return f.Name == task.EntryPoint }) {
		return Unparsed, nil
	}
	switch results, pass, err := p.Try(ctx, p.site.File.Text, sdk.Plan{StopAtFailure: true, TestSeconds: p.testSeconds}); {
	case pass:
		return Passed, err
	case len(results) == 0:
		return Unparsed, err
	}
	return Failed, nil
}
