// Package safetensors reads safetensors files through a memory map, and writes small ones. Every length in a header is
// checked before it is used. It imports tensor and mapped.
package safetensors

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"bugmap/model/internal/mapped"
	"bugmap/model/tensor"
)

// headerLimit leaves room for some 80,000 tensors. The default reader has 272.
const headerLimit = 8 << 20

const metadataKey = "__metadata__"

// File is an open safetensors file.
type File struct {
	mapped   mapped.File // nil after Parse
	entries  map[string]entry
	metadata map[string]string
}

type entry struct {
	Type    string   `json:"dtype"`
	Shape   []uint64 `json:"shape"`
	Offsets []uint64 `json:"data_offsets"`
	data    []byte
}

// Open maps a file and checks its header.
func Open(path string) (*File, error) {
	data, err := mapped.Open(path)
	if err != nil {
		return nil, err
	}
	f, err := Parse(data)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s is not a valid safetensors file: %w", path, err), data.Close())
	}
	f.mapped = data
	return f, nil
}

// Parse reads a file that is in memory, and goes on using those bytes.
func Parse(file []byte) (*File, error) {
	if len(file) < 8 {
		return nil, errors.New("it ends before its header")
	}
	size, rest := binary.LittleEndian.Uint64(file), file[8:]
	if size > headerLimit {
		return nil, fmt.Errorf("its header claims %d bytes, and the limit is %d", size, headerLimit)
	}
	if size > uint64(len(rest)) {
		return nil, errors.New("it ends inside its header")
	}
	var header map[string]json.RawMessage
	if err := json.Unmarshal(rest[:size], &header); err != nil {
		return nil, fmt.Errorf("its header is malformed: %w", err)
	}
	var metadata map[string]string
	_ = json.Unmarshal(header[metadataKey], &metadata) // few files have any, and weights do not depend on it
	delete(header, metadataKey)

	data, entries := rest[size:], make(map[string]entry, len(header))
	for name, raw := range header {
		var e entry
		if err := json.Unmarshal(raw, &e); err != nil {
			return nil, fmt.Errorf("tensor %q is malformed: %w", name, err)
		}
		if len(e.Offsets) != 2 || e.Offsets[0] > e.Offsets[1] {
			return nil, fmt.Errorf("tensor %q has no valid offsets", name)
		}
		if e.Offsets[1] > uint64(len(data)) {
			return nil, fmt.Errorf("it is cut short: tensor %q ends past the end of the file", name)
		}
		e.data = data[e.Offsets[0]:e.Offsets[1]:e.Offsets[1]]
		entries[name] = e
	}
	return &File{entries: entries, metadata: metadata}, nil
}

// Metadata gives an item of the header's metadata, or "".
func (f *File) Metadata(key string) string { return f.metadata[key] }

// Names lists the tensors, in order.
func (f *File) Names() []string { return slices.Sorted(maps.Keys(f.entries)) }

// Has reports whether the file holds a tensor.
func (f *File) Has(name string) bool {
	_, found := f.entries[name]
	return found
}

var encodings = map[string]tensor.Encoding{"F32": tensor.F32, "F16": tensor.F16, "BF16": tensor.BF16}

// Matrix returns a matrix, or a vector as one row. Its data is valid until Close.
func (f *File) Matrix(name string, use tensor.Use) (tensor.Weights, error) {
	e, found := f.entries[name]
	if !found {
		return tensor.Weights{}, fmt.Errorf("tensor %q is missing", name)
	}
	encoding, known := encodings[e.Type]
	if !known {
		return tensor.Weights{}, fmt.Errorf(
			"tensor %q has type %q, and only F32, F16 and BF16 are supported",
			name,
			e.Type,
		)
	}
	shape := e.Shape
	if len(shape) == 1 {
		shape = []uint64{1, shape[0]}
	}
	const longestSide = 1 << 28 // keeps products of sides from overflowing
	if len(shape) != 2 || slices.Max(shape) > longestSide {
		return tensor.Weights{}, fmt.Errorf("tensor %q has shape %v, which is not that of a matrix", name, e.Shape)
	}
	weights := tensor.Weights{Rows: int(shape[0]), Cols: int(shape[1]), Encoding: encoding, Data: e.data, Use: use}
	if err := weights.Check(); err != nil {
		return tensor.Weights{}, fmt.Errorf("tensor %q: %w", name, err)
	}
	return weights, nil
}

// Evict lets the system take back the pages read so far. They are read again if they are needed.
func (f *File) Evict() { f.mapped.Evict() }

// Close unmaps the file.
func (f *File) Close() error { return f.mapped.Close() }
