package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf8"
)

// WriteJSON writes a result on one line.
func WriteJSON(w io.Writer, result any) error {
	data, err := json.Marshal(result)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	writeEscaped(out, data)
	fmt.Fprintln(out)
	return out.Flush()
}

// writeJSONAround is WriteJSON for a result with a list that is too long to encode at once. In the result, the first
// field of that name is an empty list.
func writeJSONAround(out *bufio.Writer, result any, field string, length int, item func(int) any) error {
	data, err := json.Marshal(result)
	if err != nil {
		return err
	}
	opening := `"` + field + `":[` // no string holds it, as a string's quotes are escaped
	end := bytes.Index(data, []byte(opening+"]")) + len(opening)
	writeEscaped(out, data[:end])
	for i := range length {
		encoded, err := json.Marshal(item(i))
		if err != nil {
			return err
		}
		if i > 0 {
			fmt.Fprint(out, ",")
		}
		writeEscaped(out, encoded)
	}
	writeEscaped(out, data[end:])
	fmt.Fprintln(out)
	return nil
}

// writeEscaped is there because JSON allows raw characters in a path that a terminal would obey.
func writeEscaped(out *bufio.Writer, data []byte) {
	for at := bytes.IndexFunc(data, isUnsafe); at >= 0; at = bytes.IndexFunc(data, isUnsafe) {
		character, size := utf8.DecodeRune(data[at:])
		fmt.Fprintf(out, `%s\u%04x`, data[:at], character)
		data = data[at+size:]
	}
	_, _ = out.Write(data) // Flush gives the error
}
