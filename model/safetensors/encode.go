package safetensors

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"bugmap/model/tensor"
)

// Encode gives the bytes of a file. The same matrices always give the same bytes.
func Encode(matrices map[string]tensor.Weights, metadata map[string]string) ([]byte, error) {
	header := map[string]any{metadataKey: metadata}
	var data []byte
	for _, name := range slices.Sorted(maps.Keys(matrices)) {
		m := matrices[name]
		if err := m.Check(); err != nil {
			return nil, fmt.Errorf("tensor %q: %w", name, err)
		}
		e := entry{
			Shape:   []uint64{uint64(m.Rows), uint64(m.Cols)},
			Offsets: []uint64{uint64(len(data)), uint64(len(data) + len(m.Data))},
		}
		for spelling, encoding := range encodings {
			if encoding == m.Encoding {
				e.Type = spelling
			}
		}
		if e.Type == "" {
			return nil, fmt.Errorf("tensor %q has type %v, and only F32, F16 and BF16 are supported", name, m.Encoding)
		}
		header[name], data = e, append(data, m.Data...)
	}
	text, err := json.Marshal(header)
	for len(text)%8 != 0 { // other readers map the data in place
		text = append(text, ' ')
	}
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text, data), err
}
