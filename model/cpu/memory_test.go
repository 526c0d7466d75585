package cpu

import (
	"os"
	"slices"
	"testing"

	"github.com/shirou/gopsutil/v4/process"
)

func residentBytes(t *testing.T) int {
	t.Helper()
	info, err := (&process.Process{Pid: int32(os.Getpid())}).MemoryInfo()
	if err != nil {
		t.Fatal(err)
	}
	return int(info.RSS)
}

func TestALargeTensorsMemoryIsGivenBackWhenItIsFreed(t *testing.T) {
	const rows, cols = 1 << 10, 1 << 16
	device := open(t, Options{})
	large, err := device.Alloc(rows, cols)
	if err != nil {
		t.Fatal(err)
	}
	ones := slices.Repeat([]float32{1}, cols)
	for row := range rows {
		if err := device.Write(large.Slice(row, row+1), ones); err != nil {
			t.Fatal(err)
		}
	}
	full := residentBytes(t)
	device.Free(large)
	if freed := full - residentBytes(t); freed < 4*rows*cols/2 {
		t.Errorf("%d of its %d bytes were given back", freed, 4*rows*cols)
	}
}
