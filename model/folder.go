package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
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
	// A chat template is in one of these, or in neither.
	templateFile        = "chat_template.jinja"
	tokenizerConfigFile = "tokenizer_config.json"
)

func (m *Model) readFolder(fingerprint io.Writer) (err error) {
	folder := m.place.folder
	if m.config, err = parseFile(folder, configFile, fingerprint, transformer.ParseConfig); err != nil {
		return err
	}
	if m.tokenizer, err = parseFile(folder, tokenizerFile, fingerprint, tokenizer.Parse); err != nil {
		return err
	}
	if m.template, err = templateIn(folder); err != nil {
		return err
	}
	opened, err := openShards(folder, fingerprint)
	m.weights, m.release = opened.matrix, opened.close
	return err
}

func templateIn(folder string) (string, error) {
	template, err := parseFile(
		folder,
		templateFile,
		io.Discard,
		func(data []byte) (string, error) { return string(data), nil },
	)
	if errors.Is(err, fs.ErrNotExist) {
		template, err = parseFile(folder, tokenizerConfigFile, io.Discard, func(data []byte) (string, error) {
			var config struct {
				Template any `json:"chat_template"` // a text, or a list of named ones
			}
			if err := json.Unmarshal(data, &config); err != nil || config.Template == nil {
				return "", err
			}
			return fmt.Sprint(config.Template), nil
		})
	}
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return template, err
}

// parseFile parses one of the small files of a model, and adds its bytes to the fingerprint.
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
