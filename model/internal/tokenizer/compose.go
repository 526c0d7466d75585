package tokenizer

import "golang.org/x/text/unicode/norm"

// compose puts text in the form NFC, and gives the offset in text of each of its bytes, and of its end.
func compose(text string) (composed string, origins []int) {
	var out []byte
	for start, end := 0, 0; start < len(text); start = end {
		end = start + max(norm.NFC.NextBoundaryInString(text[start:], true), 1)
		out = append(out, norm.NFC.String(text[start:end])...)
		for at := start; len(origins) < len(out); at++ {
			origins = append(origins, min(at, end-1))
		}
	}
	return string(out), append(origins, len(text))
}
