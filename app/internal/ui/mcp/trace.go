package mcp

import (
	"context"
	"fmt"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
)

const traceDescription = "Run a failing test under a debugger, and give the values in one call of one function, block by block."

type traceInput struct {
	Function string `json:"function,omitempty" jsonschema:"NAME, OWNER.NAME, FILE:NAME or FILE:LINE; by default the likeliest"`
	Test     string `json:"test,omitempty" jsonschema:"a part of a failing test's ID"`
	Call     int    `json:"call,omitempty" jsonschema:"which of the test's calls to follow, from 1; the default is the last"`
	Page     int    `json:"page,omitempty" jsonschema:"which fifteen blocks to give, from 1"`
}

type traced struct {
	Path     string   `json:"path"`
	Function string   `json:"function"`
	Test     string   `json:"test"`
	Call     int      `json:"call"`
	Calls    int      `json:"calls"`
	Blocks   []block  `json:"blocks"`
	Exit     string   `json:"exit,omitempty" jsonschema:"how the call ended"`
	NextPage int      `json:"next_page,omitempty"`
	Limits   []string `json:"limits,omitempty"`
}

type block struct {
	Line   int               `json:"line"`
	Depth  int               `json:"depth,omitempty" jsonschema:"above 0 in a recursive call"`
	Code   string            `json:"code"`
	Before map[string]string `json:"before,omitempty" jsonschema:"the variables, for the first block of a page"`
	Sets   map[string]string `json:"sets,omitempty" jsonschema:"the variables that it changes"`
}

func (s *server) trace(ctx context.Context, input traceInput) (result traced, err error) {
	const pageSize = 15
	r, err := s.current(ctx, s.lastSymptoms(), true)
	if err != nil {
		return result, err
	}
	page := input.Page
	input.Page = 0
	input.Call = max(input.Call, 0)
	t, err := r.traceOnce(ctx, input, s.showProgress)
	if err != nil {
		return result, err
	}
	result = traced{
		Path: report.Plain(r.plan.Shown(t.Path)), Function: plain(t.Function, 200), Test: plain(t.Test.ID, 300),
		Call: t.Call, Calls: t.Calls, Blocks: []block{},
	}
	if t.Exit != nil {
		result.Exit = plain(fmt.Sprint(t.Exit.How, " ", t.Exit.Value), 400)
	}
	for _, note := range t.Notes {
		result.Limits = append(result.Limits, plain(note, longestMessage))
	}
	entries, next := pageOf(t.Entries, page, pageSize)
	result.NextPage = next
	for i, entry := range entries {
		b := block{
			Line:   entry.Line,
			Depth:  entry.Depth,
			Code:   plain(entry.Code, 600),
			Before: map[string]string{},
			Sets:   map[string]string{},
		}
		for _, v := range entry.Variables {
			if i == 0 && v.Before != "" {
				b.Before[report.Plain(v.Name)] = plain(v.Before, 300)
			}
			if v.Changed {
				b.Sets[report.Plain(v.Name)] = plain(v.After, 300)
			}
		}
		result.Blocks = append(result.Blocks, b)
	}
	return result, nil
}

func (r *run) traceOnce(
	ctx context.Context,
	input traceInput,
	progress func(string, int64, int64),
) (*core.Trace, error) {
	if known := r.traces[input]; known != nil {
		return known, nil
	}
	if input.Function == "" {
		if err := r.refine(ctx); err != nil {
			return nil, err
		}
	}
	t, err := r.diagnosis.Trace(ctx, core.TraceRequest{
		Function: input.Function, Test: input.Test, Options: core.TraceOptions{Call: input.Call}, Progress: progress,
	})
	if err == nil {
		r.traces[input] = t
	}
	return t, err
}
