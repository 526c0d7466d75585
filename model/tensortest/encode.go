package tensortest

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/x448/float16"

	"bugmap/model/tensor"
)

// encode stores values as F16, BF16 or Q4_1. The last stands for every encoding of four bits.
func encode(values []float32, encoding tensor.Encoding) (data []byte) {
	if encoding == tensor.Q41 {
		for group := range slices.Chunk(values, tensor.GroupValues) {
			data = appendFourBits(data, group)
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
