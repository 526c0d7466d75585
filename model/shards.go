package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"bugmap/model/internal/transformer"
	"bugmap/model/safetensors"
	"bugmap/model/tensor"
)

// shards are the one or more files that hold a model's weights.
type shards []*safetensors.File

// shardNames lists the weight files of a folder.
func shardNames(folder string) ([]string, error) {
	names, err := parseFile(folder, indexFile, io.Discard, parseIndex)
	if errors.Is(err, fs.ErrNotExist) {
		return []string{weightsFile}, nil
	}
	return names, err
}

func parseIndex(data []byte) ([]string, error) {
	var index struct {
		Files map[string]string `json:"weight_map"`
	}
	if err := json.Unmarshal(data, &index); err != nil {
		return nil, err
	}
	names := slices.Compact(slices.Sorted(maps.Values(index.Files)))
	if len(names) == 0 {
		return nil, errors.New("it lists no weights")
	}
	for _, name := range names {
		if !filepath.IsLocal(name) || filepath.Base(name) != name {
			return nil, fmt.Errorf("it names %q, which is not a file beside it", name)
		}
	}
	return names, nil
}

func openShards(folder string, fingerprint io.Writer) (shards, error) {
	names, err := shardNames(folder)
	if err != nil {
		return nil, err
	}
	var opened shards
	for _, name := range names {
		path := filepath.Join(folder, name)
		file, err := safetensors.Open(path)
		if err != nil {
			return nil, errors.Join(err, opened.close())
		}
		opened = append(opened, file)
		if err := stamp(fingerprint, path); err != nil {
			return nil, errors.Join(err, opened.close())
		}
	}
	return opened, nil
}

// matrix is a transformer.Source. It first gives back the pages of the matrices before, so that
// loading never holds the file and the packed weights at once.
func (s shards) matrix(want transformer.Matrix) (tensor.Weights, error) {
	for _, file := range s {
		file.Evict()
	}
	holder := max(slices.IndexFunc(s, func(file *safetensors.File) bool { return file.Has(want.Name) }), 0)
	weights, err := s[holder].Matrix(want.Name, want.Use)
	if err == nil && (weights.Rows != want.Rows || weights.Cols != want.Cols) {
		err = fmt.Errorf(
			"tensor %q is %dx%d, but %s makes it %dx%d",
			want.Name,
			weights.Rows,
			weights.Cols,
			configFile,
			want.Rows,
			want.Cols,
		)
	}
	return weights, err
}

func (s shards) close() (err error) {
	for _, file := range s {
		err = errors.Join(err, file.Close())
	}
	return err
}
