package writer

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

const (
	lineLimit = 1 << 20
	// tokenBytes is far more than the mean token has, in any vocabulary.
	tokenBytes = 16
)

// stream gathers one reply from a server's events. It reads on past a complete reply: what looked like one may turn
// out to have been reasoning, and the usage comes last.
type stream struct {
	request Request
	// limit is the most tokens that the server was asked for.
	index, limit int
	alive        func()

	reply Reply
	// text is all that it has written. Once the request wants no more of that, the reply isComplete.
	text                    string
	isComplete, hasReasoned bool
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
		Details    struct {
			Reasoning int `json:"reasoning_tokens"`
		} `json:"completion_tokens_details"`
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
	if !s.finished && !s.isComplete {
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
	s.hasReasoned = s.hasReasoned || e.Usage.Details.Reasoning > 0
	for _, choice := range e.Choices {
		delta := choice.Delta
		reasoningBytes := len(delta.Reasoning) + len(delta.OtherReasoning)
		s.hasReasoned = s.hasReasoned || reasoningBytes > 0
		if len(delta.Content)+reasoningBytes > 0 {
			s.alive()
			s.received += len(delta.Content) + reasoningBytes
			s.reply.Tokens++
		}
		s.add(delta.Content)
		if s.received > tokenBytes*s.limit {
			s.reply.CutOff = !s.isComplete
			return false, nil
		}
		if choice.Finish != "" {
			s.finished = true
			s.reply.CutOff = !s.isComplete && (choice.Finish == "length" || choice.Finish == "content_filter")
		}
	}
	return true, nil
}

func (s *stream) add(content string) {
	if content == "" {
		return
	}
	s.text += content
	if s.isComplete && !strings.HasPrefix(answer(s.text), answer(s.reply.Text)) {
		s.isComplete = false
	}
	if !s.isComplete {
		s.reply.Text = s.text
		s.isComplete = !s.request.wantsMore(s.index, s.text)
	}
	s.reply.Rest = s.text[len(s.reply.Text):]
}

// onlyReasoned reports whether the limit came before any answer.
func (s *stream) onlyReasoned() bool {
	return s.reply.CutOff && strings.TrimSpace(answer(s.text)) == "" && (s.hasReasoned || answer(s.text) != s.text)
}

// promptWasCut reports whether the server counted too few tokens to have read it all. Ollama truncates silently.
func (s *stream) promptWasCut() bool {
	size := 0
	for _, message := range s.request.Messages {
		size += len(message.Content)
	}
	return s.promptTokens > 0 && size > tokenBytes/2*s.promptTokens
}
