// Package gguf reads llama.cpp's model files through a memory map. Every count and length is checked against a limit
// and against the file before anything is allocated for it. It imports tensor, mapped, tokenizer and transformer.
package gguf

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"bugmap/model/internal/mapped"
	"bugmap/model/tensor"
)

// The limits are several times those of the largest dense models.
const (
	headerLimit  = 64 << 20
	entriesLimit = 1 << 14
	itemsLimit   = 1 << 20
	sideLimit    = 1 << 24
)

// File is an open GGUF file.
type File struct {
	mapped.File
	metadata map[string]value
	matrices map[string]tensor.Weights
}

// Open maps a file and checks its header.
func Open(path string) (*File, error) {
	data, err := mapped.Open(path)
	if err != nil {
		return nil, err
	}
	f, err := parse(data)
	if err != nil {
		return nil, errors.Join(err, data.Close())
	}
	f.File = data
	return f, nil
}

func parse(data []byte) (*File, error) {
	header := data[:min(len(data), headerLimit)]
	c := &cursor{rest: header, short: errors.New("it is cut short, inside its header")}
	if len(data) > headerLimit {
		c.short = fmt.Errorf("its header is over the limit of %d MiB", headerLimit>>20)
	}
	if string(c.take(4)) != "GGUF" {
		return nil, errors.New("it is not a GGUF file; for safetensors, name the folder")
	}
	if version := c.number(4); c.err == nil && version != 2 && version != 3 {
		return nil, fmt.Errorf("it is GGUF of version %d, and only 2 and 3, little-endian, are supported", version)
	}
	tensors, keys := c.count("tensors", entriesLimit), c.count("metadata keys", entriesLimit)
	f := &File{metadata: map[string]value{}, matrices: map[string]tensor.Weights{}}
	for ; keys > 0 && c.err == nil; keys-- {
		key := c.name()
		if _, twice := f.metadata[key]; twice && c.err == nil {
			return nil, fmt.Errorf("it has the key %q twice", key)
		}
		f.metadata[key] = c.value()
	}
	if c.err == nil {
		// Otherwise a file of another architecture would be refused for the shape of one of its tensors.
		c.err = f.checkKind()
	}
	var entries []entry
	for ; tensors > 0 && c.err == nil; tensors-- {
		entries = append(entries, c.entry())
	}
	alignment := cmp.Or(f.whole("general.alignment"), 32)
	if c.err != nil || alignment < 0 || alignment > 1<<20 {
		return nil, cmp.Or(c.err, fmt.Errorf("its alignment is %d", alignment))
	}
	start := (len(header) - len(c.rest) + alignment - 1) / alignment * alignment
	return f, f.place(entries, data[min(start, len(data)):])
}

// entry is a tensor with no data yet.
type entry struct {
	tensor.Weights
	name   string
	offset uint64
}

var encodings = map[uint64]tensor.Encoding{
	0:  tensor.F32,
	1:  tensor.F16,
	30: tensor.BF16,
	2:  tensor.Q40,
	3:  tensor.Q41,
	6:  tensor.Q50,
	7:  tensor.Q51,
	8:  tensor.Q80,
	12: tensor.Q4K,
	13: tensor.Q5K,
	14: tensor.Q6K,
}

var otherTypes = map[uint64]string{
	9:  "Q8_1",
	10: "Q2_K",
	11: "Q3_K",
	15: "Q8_K",
	16: "IQ2_XXS",
	17: "IQ2_XS",
	18: "IQ3_XXS",
	19: "IQ1_S",
	20: "IQ4_NL",
	21: "IQ3_S",
	22: "IQ2_S",
	23: "IQ4_XS",
	29: "IQ1_M",
	34: "TQ1_0",
	35: "TQ2_0",
	39: "MXFP4",
}

func (c *cursor) entry() (e entry) {
	e.name, e.Rows = c.name(), 1
	sides := c.number(4)
	if sides < 1 || sides > 2 {
		c.fail("tensor %q has %d dimensions, and is not a matrix", e.name, sides)
	}
	e.Cols = c.count("values in a row", sideLimit)
	if sides == 2 {
		e.Rows = c.count("rows", sideLimit)
	}
	kind := c.number(4)
	encoding, known := encodings[kind]
	if !known {
		c.fail("tensor %q has the type %s, and only %v are supported",
			e.name, cmp.Or(otherTypes[kind], fmt.Sprint("numbered ", kind)), slices.Sorted(maps.Values(encodings)))
	}
	e.Encoding, e.offset = encoding, c.number(8)
	return e
}

// place gives each tensor its bytes. None may share any, or a small file could ask for any amount of memory.
func (f *File) place(entries []entry, data []byte) error {
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.offset, b.offset) })
	end := uint64(0)
	for _, e := range entries {
		size := uint64(e.Rows * e.Encoding.RowBytes(e.Cols))
		switch _, twice := f.matrices[e.name]; {
		case size == 0:
			return fmt.Errorf("tensor %q is %dx%d, which %v cannot hold", e.name, e.Rows, e.Cols, e.Encoding)
		case twice || e.offset < end:
			return fmt.Errorf("tensor %q shares its name or its bytes with another", e.name)
		case e.offset > uint64(len(data)) || size > uint64(len(data))-e.offset:
			return fmt.Errorf("it is cut short: tensor %q ends past the end of the file", e.name)
		}
		end = e.offset + size
		e.Data = data[e.offset:end:end]
		f.matrices[e.name] = e.Weights
	}
	return nil
}
