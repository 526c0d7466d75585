package model

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"bugmap/model/internal/tokenizer"
	"bugmap/model/internal/transformer"
	"bugmap/model/tensor"
)

var shapes = map[string]transformer.Config{
	"tiny":         {Vocabulary: 512, Width: 128, Inner: 256, Layers: 2, Heads: 2, KVHeads: 1},
	"smollm2-135m": {Vocabulary: 49152, Width: 576, Inner: 1536, Layers: 30, Heads: 9, KVHeads: 3},
	"smollm2-360m": {Vocabulary: 49152, Width: 960, Inner: 2560, Layers: 32, Heads: 15, KVHeads: 5},
	"smollm2-1.7b": {Vocabulary: 49152, Width: 2048, Inner: 8192, Layers: 24, Heads: 32, KVHeads: 32},
}

// Shapes names the shapes that Random knows.
func Shapes() []string { return slices.Sorted(maps.Keys(shapes)) }

// Random makes a model of a named shape from seeded random weights, with one token for each byte.
// It costs as much to run as the real one, and its scores mean nothing.
func Random(shape string) (*Model, error) {
	config, known := shapes[strings.ToLower(shape)]
	if !known {
		return nil, fmt.Errorf("there is no shape %q: choose from %s", shape, strings.Join(Shapes(), ", "))
	}
	config.HeadWidth, config.Context, config.Tied = config.Width/config.Heads, 8192, true
	config.Epsilon, config.RopeBase = 1e-5, 100000
	name := "random weights of shape " + shape
	return &Model{
		name:        name,
		fingerprint: name,
		config:      config,
		tokenizer:   tokenizer.Bytes(),
		weights:     randomWeights,
		release:     func() error { return nil },
	}, nil
}

// randomWeights gives gains of one, and uniform matrices that keep the size of their input.
func randomWeights(matrix transformer.Matrix) (tensor.Weights, error) {
	rows, cols := matrix.Rows, matrix.Cols
	random := rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(matrix.Name))), 0)
	reach := float32(math.Sqrt(3 / float64(cols)))
	data := make([]byte, 2*rows*cols)
	for i := 0; i < len(data); i += 2 {
		value := float32(1)
		if rows > 1 {
			value = reach * float32(int32(random.Uint64())) / math.MaxInt32
		}
		binary.LittleEndian.PutUint16(data[i:], uint16(math.Float32bits(value)>>16))
	}
	return tensor.Weights{Rows: rows, Cols: cols, Encoding: tensor.BF16, Data: data, Use: matrix.Use}, nil
}
