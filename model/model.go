// Package model turns text into tokens with byte offsets, and tokens into hidden states,
// log-probabilities or new text, on any tensor.Device. It imports nothing of bugmap outside its own folder.
package model

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"

	"bugmap/model/internal/gguf"
	"bugmap/model/internal/tokenizer"
	"bugmap/model/internal/transformer"
	"bugmap/model/tensor"
)

// documentBreak is the token that stands before a file in the training data of the models that have it.
const documentBreak = "<|endoftext|>"

// Model is a model's shape, tokenizer and mapped weights. It is safe for concurrent use.
type Model struct {
	name, fingerprint string
	place             place
	config            transformer.Config
	tokenizer         *tokenizer.Tokenizer
	// firstToken starts every window, so that its first real token has a prediction too.
	firstToken int32
	weights    transformer.Source
	// weightCounts counts the weights of products by their encoding, if the file may have quantised ones.
	weightCounts map[tensor.Encoding]int
	release      func() error
	// template is the chat template, or "".
	template string
}

// Shape is the size of a model.
type Shape struct {
	Layers, Width, Vocabulary int
	// WindowTokens is the longest window that the model reads.
	WindowTokens int
	// LayerWeights is how many weights a token is multiplied by in all the layers together.
	LayerWeights int
}

// Token is one token, and the bytes [Start, End) of the text that it stands for.
type Token struct {
	ID         int32
	Start, End int
}

// Open opens a GGUF file, a folder of safetensors, a model in ollama's store, or a hub model named OWNER/NAME or
// OWNER/NAME@REVISION. A hub model is downloaded only if it is not in the cache.
func Open(ctx context.Context, name string, options Options) (_ *Model, err error) {
	m, fingerprint := &Model{name: name}, sha256.New()
	switch m.place, err = locate(ctx, name, options); {
	case err != nil:
	case m.place.file != "":
		err = m.readGGUF(fingerprint)
	default:
		err = m.readFolder(fingerprint)
	}
	if err != nil {
		return nil, fmt.Errorf("model %s: %w", name, err)
	}
	if highest := int(m.tokenizer.HighestID()); highest >= m.config.Vocabulary {
		err = fmt.Errorf(
			"model %s: its tokenizer has token %d, but its vocabulary only %d tokens",
			name,
			highest,
			m.config.Vocabulary,
		)
		return nil, errors.Join(err, m.Close())
	}
	m.firstToken, m.fingerprint = m.config.BeginToken, hex.EncodeToString(fingerprint.Sum(nil))
	if id, found := m.tokenizer.Control(documentBreak); found {
		m.firstToken = id
	}
	return m, nil
}

func (m *Model) readGGUF(fingerprint io.Writer) error {
	file, err := gguf.Open(m.place.file)
	if err != nil {
		return err
	}
	if m.config, err = file.Config(); err == nil {
		m.tokenizer, err = file.Tokenizer()
	}
	if err = cmp.Or(err, stamp(fingerprint, m.place.file)); err != nil {
		return errors.Join(err, file.Close())
	}
	m.weights, m.release, m.template = file.Source(m.config), file.Close, file.ChatTemplate()
	m.weightCounts = file.CountWeights(m.config)
	return nil
}

// stamp adds a file of weights to a fingerprint. Hashing gigabytes would cost more than a cached scan does, so the
// file's age stands in for that.
func stamp(fingerprint io.Writer, path string) error {
	info, err := os.Stat(path)
	if err == nil {
		fmt.Fprintln(fingerprint, info.Size(), path, info.ModTime().UnixNano())
	}
	return err
}

// Name is the name that the model was opened by.
func (m *Model) Name() string { return m.name }

// Fingerprint changes whenever the model's files do, so results can be cached under it.
func (m *Model) Fingerprint() string { return m.fingerprint }

// Shape gives the model's size.
func (m *Model) Shape() Shape {
	c := m.config
	return Shape{
		Layers:       c.Layers,
		Width:        c.Width,
		Vocabulary:   c.Vocabulary,
		WindowTokens: c.Context - 1,
		LayerWeights: c.LayerWeights(),
	}
}

// Tokenize encodes text as plain text: source that spells a control token does not become one.
// There are no more tokens than bytes, but for a few rare characters that Qwen spells out. A byte
// that the vocabulary lacks gets no token of its own.
func (m *Model) Tokenize(text string) []Token {
	encoded := m.tokenizer.Encode(text)
	tokens := make([]Token, len(encoded))
	for i, token := range encoded {
		tokens[i] = Token(token)
	}
	return tokens
}

// TokenText returns the bytes that a token stands for, which need not be whole characters.
func (m *Model) TokenText(id int32) string { return m.tokenizer.Text(id) }

// Close unmaps the weights. Close the model's readers first.
func (m *Model) Close() error { return m.release() }
