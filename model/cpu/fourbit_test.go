package cpu

import (
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/x448/float16"

	"bugmap/model/tensor"
)

// randomBlocks makes weights of random bytes, but for the float16s that each block starts with.
func randomBlocks(encoding tensor.Encoding, rows, cols, blockValues, halves int) tensor.Weights {
	random := rand.New(rand.NewPCG(1, 2))
	data := make([]byte, rows*encoding.RowBytes(cols))
	for i := range data {
		data[i] = byte(random.Uint32())
	}
	for at := 0; at < len(data); at += encoding.RowBytes(blockValues) {
		for i := range halves {
			binary.LittleEndian.PutUint16(data[at+2*i:], float16.Fromfloat32(random.Float32()-0.5).Bits())
		}
	}
	return tensor.Weights{Rows: rows, Cols: cols, Encoding: encoding, Data: data, Use: tensor.Product}
}

func multiply(t *testing.T, device tensor.Device, weights tensor.Weights, left []float32) []float32 {
	t.Helper()
	rows := len(left) / weights.Cols
	constant, loadErr := device.Load(weights)
	in, inErr := device.Alloc(rows, weights.Cols)
	out, outErr := device.Alloc(rows, weights.Rows)
	if err := errors.Join(loadErr, inErr, outErr); err != nil {
		t.Fatal(err)
	}
	values := make([]float32, rows*weights.Rows)
	product := tensor.MatMul{Out: out, A: in, B: constant, TransposeB: true}
	if err := errors.Join(
		device.Write(in, left),
		device.Run(t.Context(), []tensor.Op{product}),
		device.Read(out, values),
	); err != nil {
		t.Fatal(err)
	}
	return values
}

// The op harness has only Q4_1, and each encoding has a layout of its own. Activations of 127 either way need no rounding.
func TestEveryFourBitEncodingIsKeptExactly(t *testing.T) {
	const rows, cols = 70, 512
	left := make([]float32, 7*cols)
	for i := range left {
		left[i] = float32(math.Copysign(127, noise(1)(0, i)))
	}
	for _, weights := range []tensor.Weights{
		randomBlocks(tensor.Q40, rows, cols, 32, 1),
		randomBlocks(tensor.Q41, rows, cols, 32, 2),
		randomBlocks(tensor.Q4K, rows, cols, 256, 2),
	} {
		want := multiply(t, Reference(), weights, left)
		allowed := 1e-5 * float64(slices.Max(want))
		for _, tier := range Tiers() {
			device := open(t, Options{Tier: tier})
			if device.Info().FourBitBytes == 0 {
				continue
			}
			for i, got := range multiply(t, device, weights, left) {
				if !(math.Abs(float64(got-want[i])) < allowed) {
					t.Fatalf("%v on %s: value %d is %v, not %v", weights.Encoding, tier, i, got, want[i])
				}
			}
		}
	}
}
