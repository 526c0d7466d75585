package corpus

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// EncodeSet gives the bytes of a set, under zstd if the file's name ends in .zst.
func EncodeSet(name string, bugs []Bug) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for _, bug := range bugs {
		bug.Version = Version
		if err := encoder.Encode(bug); err != nil {
			return nil, err
		}
	}
	if !isCompressed(name) {
		return text.Bytes(), nil
	}
	return zstd.EncodeTo(nil, text.Bytes()), nil
}

func isCompressed(name string) bool { return strings.HasSuffix(strings.ToLower(name), ".zst") }
