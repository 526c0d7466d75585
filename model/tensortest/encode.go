package tensortest

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/x448/float16"

	"bugmap/model/tensor"
)

// encode stores values as F16, BF16, Q8_0 or Q4_1. The last two stand for every encoding of small integers.
func encode(values []float32, encoding tensor.Encoding) (data []byte) {
	if encoding.IsQuantised() {
		appendGroup := appendEightBits
		if encoding.IsFourBit() {
			appendGroup = appendFourBits
		}
		for group := range slices.Chunk(values, tensor.GroupValues) {
			data = appendGroup(data, group)
		}
		return data
	}
	for _, value := range values {
		if encoding == tensor.F16 {
			data = appendHalf(data, value)
		} else {
			data = binary.LittleEndian.AppendUint16(data, uint16(math.Float32bits(value)>>16))
		}
	}
	return data
}

func appendHalf(data []byte, value float32) []byte {
	return binary.LittleEndian.AppendUint16(data, float16.Fromfloat32(value).Bits())
}

func appendEightBits(data []byte, group []float32) []byte {
	scale := max(slices.Max(group), -slices.Min(group)) / math.MaxInt8
	data = appendHalf(data, scale)
	for _, value := range group {
		data = append(data, byte(int8(math.Round(float64(value/scale)))))
	}
	return data
}

func appendFourBits(data []byte, group []float32) []byte {
	lowest := slices.Min(group)
	scale := (slices.Max(group) - lowest) / 15
	round := func(value float32) byte { return byte((value-lowest)/scale + 0.5) }
	data = appendHalf(data, scale)
	data = appendHalf(data, lowest)
	for i := range tensor.GroupValues / 2 {
		data = append(data, round(group[i])|round(group[i+tensor.GroupValues/2])<<4)
	}
	return data
}
