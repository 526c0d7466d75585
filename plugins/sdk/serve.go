package sdk

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
)

// Language is a plugin written in Go. Leave out what the manifest does not list.
type Language struct {
	Outline func(text []byte) (Outline, error)
	// Edits may give any edits of the text: those outside the span, and those past the limit, are taken out.
	Edits func(text []byte, within Span) ([]Edit, error)
	// Reductions are offered besides Sum, Mean and Max. Each gets the scores of one unit's tokens, at least one.
	Reductions map[Reduction]func(scores []float64) float64
}

// Main answers the request on standard input. It is all that a plugin's main function needs to call.
func (l Language) Main() {
	if err := l.Serve(os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// Serve answers one request. It fails only if the reply cannot be written: other errors go into the reply.
func (l Language) Serve(input io.Reader, output io.Writer) error {
	reply, err := l.answer(input)
	if err != nil {
		reply = Reply{Error: err.Error()}
	}
	return json.NewEncoder(output).Encode(reply)
}

func (l Language) answer(input io.Reader) (reply Reply, err error) {
	request, err := ReadRequest(input)
	switch {
	case err != nil:
	case request.Op == OpOutline && l.Outline != nil:
		reply.Outline, err = l.Outline(request.Text)
	case request.Op == OpAggregate:
		reply.Scores, err = l.aggregate(request)
	case request.Op == OpEdits && l.Edits != nil:
		reply, err = l.edits(request)
	default:
		err = fmt.Errorf("unknown op %q", request.Op)
	}
	return reply, err
}

func (l Language) aggregate(request *Request) ([]Score, error) {
	reduce := l.Reductions[request.Reduction]
	if reduce == nil {
		reduce = request.Reduction.Reducer()
	}
	if reduce == nil {
		return nil, fmt.Errorf("unknown reduction %q", request.Reduction)
	}
	return Aggregate(request.Text, &request.Outline, request.Tokens, request.Unit, reduce)
}

func (l Language) edits(request *Request) (reply Reply, err error) {
	edits, err := l.Edits(request.Text, request.Span)
	for _, edit := range edits {
		if !request.Span.Holds(edit.Span) {
			continue
		}
		if reply.Truncated = len(reply.Edits) == request.Limit; reply.Truncated {
			break
		}
		reply.Edits = append(reply.Edits, edit)
	}
	return reply, err
}
