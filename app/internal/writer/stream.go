package writer

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

const (
	lineLimit = 1 << 20
	// tokenBytes is far more than the mean token has, in any vocabulary.
	tokenBytes = 16
)

// stream gathers one reply from a server's events.
type stream struct {
	request Request
	index   int
	alive   func()

	reply Reply
	// received counts bytes of text and of reasoning, which a server may send apart.
	received, promptTokens int
	finished               bool
}

type event struct {
	Choices []struct {
		Delta struct {
			Content, Reasoning string
			OtherReasoning     string `json:"reasoning_content"`
		}
		Finish string `json:"finish_reason"`
	}
	Usage struct {
		Prompt     int `json:"prompt_tokens"`
		Completion int `json:"completion_tokens"`
	}
	Error json.RawMessage
}

func (s *stream) read(response io.Reader) error {
	lines := bufio.NewScanner(response)
	lines.Buffer(nil, lineLimit)
	for lines.Scan() {
		field, data, _ := bytes.Cut(bytes.TrimSpace(lines.Bytes()), []byte(":"))
		switch name := string(field); {
		case name == "" || name == "event" || name == "id" || name == "retry":
		case name != "data":
			return fmt.Errorf("its answer is not a stream of events: %.100q", lines.Bytes())
		case string(bytes.TrimSpace(data)) == "[DONE]":
			return s.end()
		default:
			var e event
			if err := json.Unmarshal(data, &e); err != nil {
				// A stream that breaks in the middle of an event leaves half of one.
				return transient{error: fmt.Errorf("it sent an event that cannot be read: %.100q", data)}
			}
			if more, err := s.take(e); !more {
				return err
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("it sent a line of over %d MiB", lineLimit>>20)
	}
	return s.end()
}

func (s *stream) end() error {
	if !s.finished {
		return transient{error: errors.New("its stream ended before its reply did")}
	}
	return nil
}

func (s *stream) take(e event) (more bool, err error) {
	if len(e.Error) > 0 && string(e.Error) != "null" {
		return false, transient{error: fmt.Errorf("it reported %.300s", e.Error)}
	}
	if e.Usage.Prompt > 0 {
		s.promptTokens, s.reply.Tokens = e.Usage.Prompt, e.Usage.Completion
	}
	for _, choice := range e.Choices {
		delta := choice.Delta
		if size := len(delta.Content) + len(delta.Reasoning) + len(delta.OtherReasoning); size > 0 {
			s.alive()
			s.received, s.reply.Tokens, s.reply.Text = s.received+size, s.reply.Tokens+1, s.reply.Text+delta.Content
		}
		if s.received > tokenBytes*s.request.MaxTokens {
			s.reply.CutOff = true
			return false, nil
		}
		if delta.Content != "" && !s.request.wantsMore(s.index, s.reply.Text) {
			return false, nil
		}
		if choice.Finish != "" {
			s.finished = true
			s.reply.CutOff = choice.Finish == "length" || choice.Finish == "content_filter"
		}
	}
	return true, nil
}

// promptWasCut reports whether the server counted too few tokens to have read it all. Ollama truncates silently.
func (s *stream) promptWasCut() bool {
	size := 0
	for _, message := range s.request.Messages {
		size += len(message.Content)
	}
	return s.promptTokens > 0 && size > tokenBytes/2*s.promptTokens
}
