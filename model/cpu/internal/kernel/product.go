package kernel

import (
	"encoding/binary"
	"math"
)

// prefetchTiles is how many tiles of one product it takes to prefetch all of the next panel.
const prefetchTiles = 8

// ProductInt8 computes at least count rows of PanelCols values, from rows that QuantizeRow wrote one after another, their
// scales, and a panel from PackColumn. All have room for whole tiles. It adds to out if accumulate is set.
//
// Meanwhile it prefetches the memory after the panel, where the caller should keep the one that it takes next.
func (s *Set) ProductInt8(
	out []float32,
	outStride int,
	rows []byte,
	scales []float32,
	count int,
	panel []byte,
	depth int,
	accumulate bool,
) {
	padded, rowBytes := RoundUp(count, TileRows), s.RowBytes(depth)
	out = out[:(padded-1)*outStride+s.PanelCols]
	rows, scales, panel = rows[:padded*rowBytes], scales[:padded], panel[:s.PanelBytes(depth)]
	flag := 0
	if accumulate {
		flag = 1
	}
	for row := 0; row < count; {
		routine, taken := s.eightBit.tile, TileRows
		if count-row <= mostSingleRows && s.eightBit.row != nil {
			routine, taken = s.eightBit.row, 1
		}
		if routine == nil {
			s.tileInGo(out[row*outStride:], outStride, rows[row*rowBytes:], scales[row:], panel, depth, accumulate)
		} else {
			ahead := len(panel) + min(row/TileRows, prefetchTiles-1)*len(panel)/prefetchTiles
			routine(&out[row*outStride], 4*outStride, &rows[row*rowBytes], rowBytes, &scales[row], &panel[0],
				depth/4, flag, ahead)
		}
		row += taken
	}
}

func (s *Set) tileInGo(
	out []float32,
	outStride int,
	rows []byte,
	scales []float32,
	panel []byte,
	depth int,
	accumulate bool,
) {
	rowBytes := s.RowBytes(depth)
	stride := 4 * s.PanelCols
	for col := range s.PanelCols {
		column := panel[4*col:]
		var sums [TileRows]int32
		for step := range depth / 4 {
			w := (*[4]byte)(column[(2+step)*stride:])
			w0, w1, w2, w3 := int32(int8(w[0])), int32(int8(w[1])), int32(int8(w[2])), int32(int8(w[3]))
			for row := range sums {
				a := (*[4]byte)(rows[row*rowBytes+4*step:])
				sums[row] += int32(a[0])*w0 + int32(a[1])*w1 + int32(a[2])*w2 + int32(a[3])*w3
			}
		}
		offset := int32(binary.LittleEndian.Uint32(column))
		scale := math.Float32frombits(binary.LittleEndian.Uint32(column[stride:]))
		for row, sum := range sums {
			value := float32(sum+offset) * scale * scales[row]
			if accumulate {
				value += out[row*outStride+col]
			}
			out[row*outStride+col] = value
		}
	}
}

// ProductFloat computes a tile of TileRows by PanelCols values, from strided rows and a row-major
// panel of depth by PanelCols values. The depth is positive.
func (s *Set) ProductFloat(out []float32, outStride int, rows []float32, rowStride int, panel []float32, depth int) {
	out = out[:(TileRows-1)*outStride+s.PanelCols]
	rows, panel = rows[:(TileRows-1)*rowStride+depth], panel[:depth*s.PanelCols]
	if s.lanes > 0 {
		s.productFloat(&out[0], 4*outStride, &rows[0], 4*rowStride, &panel[0], depth)
		return
	}
	for row := range TileRows {
		for col := 0; col < s.PanelCols; col += 4 {
			var s0, s1, s2, s3 float32
			for step, a := range rows[row*rowStride:][:depth] {
				b := (*[4]float32)(panel[step*s.PanelCols+col:])
				s0, s1, s2, s3 = s0+a*b[0], s1+a*b[1], s2+a*b[2], s3+a*b[3]
			}
			*(*[4]float32)(out[row*outStride+col:]) = [4]float32{s0, s1, s2, s3}
		}
	}
}
