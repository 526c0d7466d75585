package sdk

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
)

// Op is something that a plugin can be asked to do.
type Op string

// The ops of a [LanguageKind] plugin.
const (
	OpOutline   Op = "outline"
	OpAggregate Op = "aggregate"
	OpEdits     Op = "edits"
)

// Request is what a plugin reads.
//
// On the wire it is one line of JSON, with the fields below and "contract", "text_bytes" and "token_count"; then
// the text, raw; then 16 little-endian bytes for each token: start and end as uint32, and the score as a float64.
type Request struct {
	Op   Op     `json:"op"`
	Text []byte `json:"-"`

	// For OpAggregate. The outline may be another plugin's, and comes along so that nothing is parsed twice.
	Unit      Unit      `json:"unit,omitempty"`
	Reduction Reduction `json:"reduction,omitempty"`
	Outline   Outline   `json:"outline,omitzero"`
	Tokens    []Token   `json:"-"`

	// For OpEdits: at most Limit edits, each wholly inside Span.
	Span  Span `json:"span,omitzero"`
	Limit int  `json:"limit,omitempty"`
}

// Reply is what a plugin writes, as JSON: Error, or the fields of the op that was asked.
type Reply struct {
	Error   string  `json:"error,omitempty"`
	Outline Outline `json:"outline,omitzero"`
	// Scores are ordered by Index.
	Scores []Score `json:"scores,omitempty"`
	Edits  []Edit  `json:"edits,omitempty"`
	// Truncated says that there were more edits than the limit.
	Truncated bool `json:"truncated,omitempty"`
}

type header struct {
	Contract   int `json:"contract"`
	TextBytes  int `json:"text_bytes"`
	TokenCount int `json:"token_count,omitempty"`
	*Request
}

const tokenBytes = 16

// Encode gives the request as it goes on the wire.
func (r *Request) Encode() ([]byte, error) {
	wire, err := json.Marshal(header{Contract, len(r.Text), len(r.Tokens), r})
	if err != nil {
		return nil, err
	}
	wire = slices.Grow(wire, 1+len(r.Text)+tokenBytes*len(r.Tokens))
	wire = append(append(wire, '\n'), r.Text...)
	for _, token := range r.Tokens {
		wire = binary.LittleEndian.AppendUint32(wire, uint32(token.Start))
		wire = binary.LittleEndian.AppendUint32(wire, uint32(token.End))
		wire = binary.LittleEndian.AppendUint64(wire, math.Float64bits(token.Score))
	}
	return wire, nil
}

// ReadRequest reads what [Request.Encode] gave.
func ReadRequest(from io.Reader) (*Request, error) {
	input := bufio.NewReader(from)
	line, err := input.ReadBytes('\n')
	if err != nil {
		return nil, fmt.Errorf("reading the request's header: %w", err)
	}
	head := header{Request: new(Request)}
	if err := json.Unmarshal(line, &head); err != nil {
		return nil, fmt.Errorf("decoding the request's header: %w", err)
	}
	if head.Contract != Contract {
		return nil, fmt.Errorf("the request is for contract %d, not %d", head.Contract, Contract)
	}
	rest, err := io.ReadAll(input)
	if err != nil {
		return nil, fmt.Errorf("reading the request's text: %w", err)
	}
	if head.TextBytes < 0 || head.TextBytes > len(rest) || head.TokenCount > (len(rest)-head.TextBytes)/tokenBytes {
		return nil, fmt.Errorf("the request is shorter than its header says: %w", io.ErrUnexpectedEOF)
	}
	head.Text = rest[:head.TextBytes:head.TextBytes]
	rest = rest[head.TextBytes:]
	for range head.TokenCount {
		span := Span{int(binary.LittleEndian.Uint32(rest)), int(binary.LittleEndian.Uint32(rest[4:]))}
		head.Tokens = append(head.Tokens, Token{span, math.Float64frombits(binary.LittleEndian.Uint64(rest[8:]))})
		rest = rest[tokenBytes:]
	}
	return head.Request, nil
}
