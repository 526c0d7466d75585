package source

import (
	"slices"
	"testing"
)

func TestUTF16OffsetsCountAsAnEditorDoes(t *testing.T) {
	got := New("a.py", []byte("\ufeffaé😀\xe9\xe9b\r\n")).UTF16Offsets()
	if want := []int{0, 1, 2, 2, 4, 4, 4, 4, 5, 6, 7, 8}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
