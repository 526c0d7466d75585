package validate

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"bugmap/plugins/sdk"
)

// Request checks what a caller gave, so that a plugin is never blamed for it.
func Request(request *sdk.Request) error {
	whole := sdk.Span{End: len(request.Text)}
	if whole.End > math.MaxInt32 {
		return errors.New("the text is 2 GiB or more")
	}
	if request.Op != sdk.OpAggregate {
		return inside("the span", request.Span, whole)
	}
	for _, token := range request.Tokens {
		if err := inside("a token", token.Span, whole); err != nil {
			return err
		}
		if math.IsNaN(token.Score) || math.IsInf(token.Score, 0) {
			return fmt.Errorf("the token at byte %d has the score %v", token.Start, token.Score)
		}
	}
	_, err := request.Outline.Units(nil, request.Unit)
	return errors.Join(err, outline(&request.Outline, whole))
}

// maxValues caps a reply by its commas. Three bytes of JSON can decode to a hundred, in the process that has no caps.
const maxValues = 3_000_000

// Reply decodes and checks what a plugin wrote in answer to a request, and makes the names in it printable.
func Reply(request *sdk.Request, output []byte) (*sdk.Reply, error) {
	if bytes.Count(output, []byte(",")) > maxValues {
		return nil, fmt.Errorf("it has over %d values", maxValues)
	}
	var reply sdk.Reply
	if err := json.Unmarshal(output, &reply); err != nil {
		return nil, err
	}
	return &reply, answers(request, &reply)
}

func answers(request *sdk.Request, reply *sdk.Reply) error {
	switch request.Op {
	case sdk.OpAggregate:
		return scores(request, reply.Scores)
	case sdk.OpEdits:
		return edits(request, reply.Edits)
	}
	for i := range reply.Outline.Functions {
		function := &reply.Outline.Functions[i]
		function.Name = Printable(function.Name)
		function.Owner = Printable(function.Owner)
	}
	return outline(&reply.Outline, sdk.Span{End: len(request.Text)})
}

func inside(what string, span, outer sdk.Span) error {
	if span.Start > span.End || !outer.Holds(span) {
		return fmt.Errorf(
			"%s, bytes %d to %d, is out of the range %d to %d",
			what,
			span.Start,
			span.End,
			outer.Start,
			outer.End,
		)
	}
	return nil
}

// kinds remembers the kinds that were found well formed, as a long list has only a few.
type kinds map[string]bool

func (k kinds) check(kind string) error {
	if !k[kind] && !IsWord(kind) {
		return notWord("kind", kind)
	}
	k[kind] = true
	return nil
}

func outline(o *sdk.Outline, whole sdk.Span) error {
	known := kinds{}
	functions := make([]sdk.Span, len(o.Functions))
	for i, f := range o.Functions {
		functions[i] = f.Span
		err := errors.Join(
			known.check(string(f.Kind)),
			inside("a signature", f.Signature, f.Span),
			inside("a body", f.Body, f.Span),
		)
		if err != nil {
			return err
		}
	}
	statements := make([]sdk.Span, len(o.Statements))
	for i, statement := range o.Statements {
		statements[i] = statement.Span
		if err := known.check(string(statement.Kind)); err != nil {
			return err
		}
	}
	for _, span := range o.Errors {
		if err := inside("an error", span, whole); err != nil {
			return err
		}
	}
	return errors.Join(
		nested("a function", functions, whole),
		nested("a statement", statements, whole),
		nested("a block", o.Blocks, whole),
		nested("a comment", o.Comments, whole),
		nested("a docstring", o.Docstrings, whole),
		nested("a test", o.Tests, whole),
	)
}

func nested(what string, spans []sdk.Span, whole sdk.Span) error {
	var open []sdk.Span
	for i, span := range spans {
		if err := inside(what, span, whole); err != nil {
			return err
		}
		for len(open) > 0 && open[len(open)-1].End <= span.Start {
			open = open[:len(open)-1]
		}
		problem := ""
		switch {
		case span.Start == span.End:
			problem = "is empty"
		case i > 0 && span.Start < spans[i-1].Start:
			problem = "is out of order"
		case len(open) > 0 && !open[len(open)-1].Holds(span):
			problem = "overlaps an earlier one without lying inside it"
		}
		if problem != "" {
			return fmt.Errorf("%s, bytes %d to %d, %s", what, span.Start, span.End, problem)
		}
		open = append(open, span)
	}
	return nil
}

// scores need not check for NaN or infinity, which JSON cannot spell.
func scores(request *sdk.Request, list []sdk.Score) error {
	units, err := request.Outline.Units(request.Text, request.Unit)
	if err != nil {
		return err
	}
	previous := -1
	for _, score := range list {
		switch {
		case score.Index <= previous || score.Index >= len(units):
			return fmt.Errorf(
				"the score of %s %d is out of order, or out of the range 0 to %d",
				request.Unit,
				score.Index,
				len(units),
			)
		case score.Span != units[score.Index]:
			return fmt.Errorf("the score of %s %d has another span than that %[1]s", request.Unit, score.Index)
		case score.Tokens < 1 || score.Tokens > len(request.Tokens):
			return fmt.Errorf("the score of %s %d counts %d tokens", request.Unit, score.Index, score.Tokens)
		}
		previous = score.Index
	}
	return nil
}

func edits(request *sdk.Request, list []sdk.Edit) error {
	if len(list) > request.Limit {
		return fmt.Errorf("%d edits are over the limit of %d", len(list), request.Limit)
	}
	known := kinds{}
	for _, edit := range list {
		if err := errors.Join(inside("an edit", edit.Span, request.Span), known.check(string(edit.Kind))); err != nil {
			return err
		}
		if bytes.Equal(edit.Replacement, request.Text[edit.Start:edit.End]) {
			return fmt.Errorf("the edit of bytes %d to %d changes nothing", edit.Start, edit.End)
		}
	}
	return nil
}
