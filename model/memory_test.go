package model

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"

	"bugmap/model/tensor"
)

func TestFourBitWeightsNeedLessRoomOnlyWhereTheDeviceKeepsThem(t *testing.T) {
	data, err := os.ReadFile("testdata/llama3.gguf")
	if err != nil {
		t.Fatal(err)
	}
	const name, typeAt, q40 = "blk.1.ffn_up.weight", 20, 2
	binary.LittleEndian.PutUint32(data[bytes.Index(data, []byte(name))+len(name)+typeAt:], q40)
	path := filepath.Join(t.TempDir(), "mixed.gguf")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	m, err := Open(t.Context(), path, Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	saved := m.bytesOn(tensor.Info{WeightBytes: 1}) - m.bytesOn(tensor.Info{WeightBytes: 1, FourBitBytes: 0.5})
	if want := int64(m.config.Inner * m.config.Width / 2); saved != want {
		t.Errorf("one matrix of four bits saves %d bytes, not %d", saved, want)
	}
}
