package report

import (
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
	// JSON allows raw characters in a path that a terminal would obey.
	for {
		at := bytes.IndexFunc(data, isUnsafe)
		if at < 0 {
			_, err = fmt.Fprintf(w, "%s\n", data)
			return err
		}
		character, size := utf8.DecodeRune(data[at:])
		if _, err := fmt.Fprintf(w, `%s\u%04x`, data[:at], character); err != nil {
			return err
		}
		data = data[at+size:]
	}
}
