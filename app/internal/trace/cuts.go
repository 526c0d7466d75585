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

// keptEnd is how many characters of each end of a long text are shown.
const keptEnd = 50

// abridge keeps both ends of a long text, as LDB does.
func abridge(text string) string {
	runes := []rune(text)
	if len(runes) <= 2*keptEnd {
		return text
	}
	return fmt.Sprintf("%s…%s", string(runes[:keptEnd]), string(runes[len(runes)-keptEnd:]))
}

// nearChange leaves out the start that two texts share, if abridge would hide the place where they first differ.
func nearChange(before, after string) (string, string) {
	old, now := []rune(before), []rune(after)
	shared := 0
	for shared < min(len(old), len(now)) && old[shared] == now[shared] {
		shared++
	}
	longest := max(len(old), len(now))
	if shared < keptEnd || shared >= longest-keptEnd {
		return before, after
	}
	from := shared - keptEnd/2
	return "…" + string(old[from:]), "…" + string(now[from:])
}
