// Package model turns text into tokens with byte offsets, and tokens into hidden states and
// log-probabilities, on any tensor.Device. It imports nothing of bugmap outside its own folder.
package model

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"bugmap/model/internal/tokenizer"
	"bugmap/model/internal/transformer"
)

// The files of a model folder.
const (
	configFile    = "config.json"
	tokenizerFile = "tokenizer.json"
	weightsFile   = "model.safetensors"
	indexFile     = "model.safetensors.index.json"
)

// documentBreak is the token that stands before a file in the training data of the models that have it.
const documentBreak = "<|endoftext|>"

// Model is a model's shape, tokenizer and mapped weights. It is safe for concurrent use.
type Model struct {
	name, folder, fingerprint string
	config                    transformer.Config
	tokenizer                 *tokenizer.Tokenizer
	// firstToken starts every window, so that its first real token has a prediction too.
	firstToken int32
	weights    transformer.Source
	shards     shards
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

// Open opens a model folder, or a hub model named OWNER/NAME or OWNER/NAME@REVISION. A hub model is
// downloaded only if it is not in the cache.
func Open(ctx context.Context, name string, options Options) (*Model, error) {
	folder, err := locate(ctx, name, options)
	if err != nil {
		return nil, fmt.Errorf("model %s: %w", name, err)
	}
	m := &Model{name: name, folder: folder}
	if err := m.read(); err != nil {
		return nil, fmt.Errorf("model %s: %w", name, err)
	}
	return m, nil
}

func (m *Model) read() (err error) {
	fingerprint := sha256.New()
	if m.config, err = parseFile(m.folder, configFile, fingerprint, transformer.ParseConfig); err != nil {
		return err
	}
	if m.tokenizer, err = parseFile(m.folder, tokenizerFile, fingerprint, tokenizer.Parse); err != nil {
		return err
	}
	if highest := int(m.tokenizer.HighestID()); highest >= m.config.Vocabulary {
		return fmt.Errorf("its tokenizer has token %d, but its vocabulary only %d tokens", highest, m.config.Vocabulary)
	}
	m.firstToken = m.config.BeginToken
	if id, found := m.tokenizer.Control(documentBreak); found {
		m.firstToken = id
	}
	if m.shards, err = openShards(m.folder, fingerprint); err != nil {
		return err
	}
	m.weights, m.fingerprint = m.shards.matrix, hex.EncodeToString(fingerprint.Sum(nil))
	return nil
}

// parseFile parses one of the JSON files of a model, and adds its bytes to the fingerprint.
func parseFile[T any](folder, name string, fingerprint io.Writer, parse func([]byte) (T, error)) (parsed T, err error) {
	const sizeLimit = 64 << 20 // twice the largest tokenizers in use
	path := filepath.Join(folder, name)
	info, err := os.Stat(path)
	if err != nil {
		return parsed, err
	}
	if !info.Mode().IsRegular() || info.Size() > sizeLimit {
		return parsed, fmt.Errorf("%s is not a regular file of at most %d MiB", path, sizeLimit>>20)
	}
	file, err := os.Open(path)
	if err != nil {
		return parsed, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.TeeReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), fingerprint))
	if err == nil {
		parsed, err = parse(data)
	}
	if err != nil {
		return parsed, fmt.Errorf("%s: %w", path, err)
	}
	return parsed, nil
}

// Name is the name that the model was opened by.
func (m *Model) Name() string { return m.name }

// Fingerprint changes whenever the model's files do, so results can be cached under it.
func (m *Model) Fingerprint() string { return m.fingerprint }

// Shape gives the model's size.
func (m *Model) Shape() Shape {
	c := m.config
	return Shape{Layers: c.Layers, Width: c.Width, Vocabulary: c.Vocabulary, WindowTokens: c.Context - 1, LayerWeights: c.LayerWeights()}
}

// Tokenize encodes text as plain text: source that spells a control token does not become one.
// There are never more tokens than bytes. A byte that the vocabulary lacks gets no token of its own.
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
func (m *Model) Close() error { return m.shards.close() }
