package safetensors

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bugmap/model/tensor"
)

func file(header string, data ...byte) []byte {
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), []byte(header), data)
}

func matrixFrom(t *testing.T, content []byte) (tensor.Weights, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "model.safetensors")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	f, err := Open(path)
	if err != nil {
		return tensor.Weights{}, err
	}
	t.Cleanup(func() { f.Close() })
	f.Evict()
	return f.Matrix("w", tensor.Product)
}

var valid = file(
	`{"__metadata__":{"format":"pt"},"w":{"dtype":"BF16","shape":[2],"data_offsets":[0,4]}}`,
	0x80,
	0x3f,
	0x00,
	0xc0,
)

func TestVectorReadsAsOneRow(t *testing.T) {
	weights, err := matrixFrom(t, valid)
	if err != nil {
		t.Fatal(err)
	}
	row := make([]float32, 2)
	weights.DecodeRow(row, 0)
	if weights.Rows != 1 || !slices.Equal(row, []float32{1, -2}) {
		t.Errorf("%d rows, the first %v", weights.Rows, row)
	}
}

var broken = map[string][]byte{
	"empty":                  {},
	"ends before its header": {1, 2, 3},
	"ends inside its header": valid[:20],
	"cut short":              valid[:len(valid)-1],
	"the limit is":           {0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, '{', '}'},
	"header is malformed":    file(`{"w":`),
	`"w" is malformed`:       file(`{"w":{"dtype":"F32","shape":[-1],"data_offsets":[0,0]}}`),
	"no valid offsets":       file(`{"w":{"dtype":"F32","shape":[1],"data_offsets":[4,0]}}`, 0, 0, 0, 0),
	"cannot fill":            file(`{"w":{"dtype":"F32","shape":[3,3],"data_offsets":[0,4]}}`, 0, 0, 0, 0),
	"not that of a matrix": file(
		`{"w":{"dtype":"F32","shape":[4611686018427387905,1],"data_offsets":[0,4]}}`,
		0,
		0,
		0,
		0,
	),
	`type "I8"`:  file(`{"w":{"dtype":"I8","shape":[1],"data_offsets":[0,1]}}`, 0),
	"is missing": file(`{}`),
}

func TestBrokenFilesNameTheirFault(t *testing.T) {
	for fault, content := range broken {
		if _, err := matrixFrom(t, content); err == nil || !strings.Contains(err.Error(), fault) {
			t.Errorf("want an error with %q, got %v", fault, err)
		}
	}
}

func TestBlocksAreNotWrittenWithNoType(t *testing.T) {
	blocks := tensor.Weights{Rows: 1, Cols: 32, Encoding: tensor.Q80, Data: make([]byte, 34), Use: tensor.Product}
	if _, err := Encode(map[string]tensor.Weights{"w": blocks}, nil); err == nil ||
		!strings.Contains(err.Error(), "Q8_0") {
		t.Errorf("error is %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(valid)
	for _, content := range broken {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		file, err := Parse(content)
		if err != nil {
			return
		}
		for _, name := range file.Names() {
			weights, err := file.Matrix(name, tensor.Product)
			if err != nil {
				continue
			}
			if len(weights.Data) > len(content) {
				t.Fatalf("%d bytes of weights from a file of %d", len(weights.Data), len(content))
			}
			weights.DecodeRow(make([]float32, weights.Cols), weights.Rows-1)
		}
	})
}
