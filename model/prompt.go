package model

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Message is one turn of a chat. Role is system, user or assistant.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// chatFormat is a family of chat templates. A template is a program, from a file that anyone may have made, so it is
// recognised by its control tokens and never run.
type chatFormat struct {
	// These are control tokens, or "": first starts the chat, open a turn, endRole ends its role, and end the turn.
	first, open, endRole, end string
	afterRole, afterEnd       string
}

// ChatML is first, as models that are tuned from Llama 3 to use it keep Llama's tokens too.
var chatFormats = []chatFormat{
	{open: "<|im_start|>", afterRole: "\n", end: "<|im_end|>", afterEnd: "\n"},
	{
		first:     "<|begin_of_text|>",
		open:      "<|start_header_id|>",
		endRole:   "<|end_header_id|>",
		afterRole: "\n\n",
		end:       "<|eot_id|>",
	},
}

// The errors of a model that cannot be asked in that way.
var (
	ErrNoChat   = errors.New("its chat template is neither ChatML nor Llama 3's")
	ErrNoInfill = errors.New("it was not trained to fill in the middle")
)

// prompt joins control tokens and plain text. Text is encoded in whole runs, as a template's output would be.
type prompt struct {
	model  *Model
	tokens []int32
	text   string
}

func (p *prompt) control(spelling string) {
	if id, found := p.model.tokenizer.Control(spelling); found {
		p.tokens = append(p.finish(), id)
	}
}

func (p *prompt) finish() []int32 {
	for _, token := range p.model.tokenizer.Encode(p.text) {
		p.tokens = append(p.tokens, token.ID)
	}
	p.text = ""
	return p.tokens
}

func (m *Model) hasControls(spellings ...string) bool {
	return !slices.ContainsFunc(spellings, func(spelling string) bool {
		_, found := m.tokenizer.Control(spelling)
		return !found
	})
}

// ChatPrompt lays out messages in the model's chat format, and opens its reply with replyStart. No text becomes a
// control token. A model that could think aloud first is told not to. With no template, the control tokens decide.
func (m *Model) ChatPrompt(messages []Message, replyStart string) ([]int32, error) {
	index := slices.IndexFunc(chatFormats, func(f chatFormat) bool {
		return m.hasControls(f.open, f.end) && (m.template == "" || strings.Contains(m.template, f.open))
	})
	if index < 0 {
		return nil, fmt.Errorf("model %s: %w", m.name, ErrNoChat)
	}
	f, p := chatFormats[index], prompt{model: m}
	openTurn := func(role string) {
		p.control(f.open)
		p.text += role
		p.control(f.endRole)
		p.text += f.afterRole
	}
	p.control(f.first)
	for _, message := range messages {
		openTurn(message.Role)
		p.text += message.Content
		p.control(f.end)
		p.text += f.afterEnd
	}
	openTurn("assistant")
	if strings.Contains(m.template, "<think>") && m.hasControls("<think>", "</think>") {
		for _, mark := range []string{"<think>", "</think>"} {
			p.control(mark)
			p.text += "\n\n"
		}
	}
	p.text += replyStart
	return p.finish(), nil
}

// InfillPrompt asks for the text between two others.
func (m *Model) InfillPrompt(before, after string) ([]int32, error) {
	marks, p := []string{"<|fim_prefix|>", "<|fim_suffix|>", "<|fim_middle|>"}, prompt{model: m}
	// Qwen3, the one family with normalised heads, has these tokens from the vocabulary that it shares with its coders.
	if !m.hasControls(marks...) || m.config.HeadNorm {
		return nil, fmt.Errorf("model %s: %w", m.name, ErrNoInfill)
	}
	for i, text := range []string{before, after, ""} {
		p.control(marks[i])
		p.text = text
	}
	return p.finish(), nil
}

// endsText reports whether a token ends what the model writes: it is declared to, or is a control token like <|...|>.
// Files often declare only one of the several that a model uses.
func (m *Model) endsText(id int32) bool {
	return slices.Contains(m.config.EndTokens, id) ||
		m.tokenizer.IsControl(id) && strings.HasPrefix(m.tokenizer.Text(id), "<|")
}
