package source

import "unicode/utf16"

// UTF16Offsets maps each byte offset, and the end of the text, to the position that an editor counts
// in UTF-16 code units. A byte inside a character maps to its end, so the character goes to the span
// that starts it. A stray byte counts as one U+FFFD, which is what JSON makes of it.
func (f *File) UTF16Offsets() []int {
	offsets := make([]int, 0, len(f.Text)+1)
	units := 0
	for start, r := range f.Text + "\n" {
		for len(offsets) <= start {
			offsets = append(offsets, units)
		}
		units += utf16.RuneLen(r)
	}
	return offsets
}
