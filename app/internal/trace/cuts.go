package trace

import "fmt"

// Kept gives the entries that LDB shows: all of a short trace, and else the first and the last few.
func (t *Trace) Kept() (kept []*Entry) {
	end := 5
	if t.Granularity == ByLine {
		end = 25
	}
	for i := range t.Entries {
		if i < end || i >= len(t.Entries)-end {
			kept = append(kept, &t.Entries[i])
		}
	}
	return kept
}

// abridge keeps both ends of a long text, as LDB does.
func abridge(text string) string {
	const end = 50
	runes := []rune(text)
	if len(runes) <= 2*end {
		return text
	}
	return fmt.Sprintf("%s…%s", string(runes[:end]), string(runes[len(runes)-end:]))
}
