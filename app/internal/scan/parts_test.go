package scan

import (
	"fmt"
	"slices"
	"testing"

	"bugmap/app/internal/source"
)

func TestTestCodeHasPartsOfItsOwn(t *testing.T) {
	const text = `fn area(w: u32) -> u32 {
    #[cfg(test)]
    count();
    w * SIDE
}
const SIDE: u32 = 2;
#[cfg(test)]
mod tests {
    fn helper() -> u32 { 3 }
}
`
	file := source.New("lib.rs", []byte(text))
	outline, err := host.ForFile(file.Path).Outline(t.Context(), []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	scanned, _ := scanText(t, file.Path, text, Options{})
	f := &openFile{file: file, outline: outline, windows: layOut(file, outline, windowBytes)}
	var got []string
	for _, part := range f.partsOf(scanned.Lines) {
		got = append(got, fmt.Sprint(part.Lines, part.IsTest))
	}
	want := []string{"[1 2 3 4 5] false", "[6] false", "[7 8] true", "[9] true", "[10] true"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
