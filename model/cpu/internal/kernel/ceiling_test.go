package kernel

import (
	"math/rand/v2"
	"testing"
)

// BenchmarkCeiling repeats one integer tile from the first-level cache on every core. No forward
// pass can multiply faster than this.
func BenchmarkCeiling(b *testing.B) {
	const depth = 384
	for _, set := range Supported() {
		b.Run(set.Name, func(b *testing.B) {
			b.RunParallel(func(pb *testing.PB) {
				rows, panel := make([]byte, TileRows*set.RowBytes(depth)), make([]byte, set.PanelBytes(depth))
				for i := 8 * set.PanelCols; i < len(panel); i++ {
					panel[i], rows[i%len(rows)] = byte(rand.Int()), byte(rand.Int())
				}
				out, scales := make([]float32, TileRows*set.PanelCols), make([]float32, TileRows)
				for pb.Next() {
					set.ProductInt8(out, set.PanelCols, rows, scales, TileRows, panel, depth, false)
				}
			})
			b.ReportMetric(float64(2*TileRows*set.PanelCols*depth*b.N)/1e9/b.Elapsed().Seconds(), "GFLOP/s")
		})
	}
}
