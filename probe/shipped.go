package probe

import _ "embed"

var (
	//go:embed shipped/smollm2-135m.safetensors
	for135M string
	//go:embed shipped/smollm2-360m.safetensors
	for360M string
)

// The shape of SmolLM2-360M.
const layersOf360M, widthOf360M = 32, 960

// Shipped gives the file of the probe for the default reader.
func Shipped() []byte { return []byte(for135M) }

// ShippedFor gives the file of the shipped probe for a reader's shape, or else the default reader's. Whether it fits
// the reader is still to be checked.
func ShippedFor(reader Backbone) []byte {
	if reader.Layers == layersOf360M && reader.Width == widthOf360M {
		return []byte(for360M)
	}
	return Shipped()
}
