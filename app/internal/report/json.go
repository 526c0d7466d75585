package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"
)

// WriteJSON writes a result on one line.
func WriteJSON(w io.Writer, result any) error {
	data, err := json.Marshal(result)
	if err == nil {
		_, err = fmt.Fprintf(w, "%s\n", escaped(data))
	}
	return err
}

// writeJSONAround is WriteJSON for a result with a list that is too long to encode at once. In the result, the first
// field of that name is an empty list. Items are asked for on several cores.
func writeJSONAround(out *bufio.Writer, result any, field string, length int, item func(int) any) error {
	data, err := json.Marshal(result)
	if err != nil {
		return err
	}
	opening := `"` + field + `":[` // no string holds it, as a string's quotes are escaped
	end := bytes.Index(data, []byte(opening+"]")) + len(opening)
	_, _ = out.Write(escaped(data[:end])) // Flush gives any error of writing
	const batchSize = 32
	for first := 0; first < length; first += batchSize {
		var group errgroup.Group
		items := make([][]byte, min(batchSize, length-first))
		for i := range items {
			group.Go(func() error {
				encoded, err := json.Marshal(item(first + i))
				items[i] = escaped(encoded)
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		if first > 0 {
			fmt.Fprint(out, ",")
		}
		_, _ = out.Write(bytes.Join(items, []byte(",")))
	}
	fmt.Fprintf(out, "%s\n", escaped(data[end:]))
	return nil
}

// escaped escapes the characters that JSON allows raw, but that a terminal would interpret.
func escaped(data []byte) []byte {
	var done []byte
	for at := bytes.IndexFunc(data, isUnsafe); at >= 0; at = bytes.IndexFunc(data, isUnsafe) {
		character, size := utf8.DecodeRune(data[at:])
		done = fmt.Appendf(done, `%s\u%04x`, data[:at], character)
		data = data[at+size:]
	}
	return append(done, data...)
}
