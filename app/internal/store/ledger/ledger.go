// Package ledger is a file of JSON Lines that only grows, and that a killed run leaves whole. It imports source.
package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"bugmap/app/internal/source"
)

// sizeLimit is some million attempts of a study.
const sizeLimit = 1 << 30

// opening starts every line, as the first field of every entry is its version.
const opening = `{"version":`

// Ledger holds the entries of a file.
type Ledger[T any] struct {
	Entries []T
	path    string
	// end is where the next entry goes, and size that of the file: a killed run may have left half an entry between.
	end, size int64
	// lacksNewline means that the last entry lacks its newline.
	lacksNewline bool
}

// Open reads a ledger, which need not exist yet. Check says what is wrong with an entry.
func Open[T any](path string, check func(T) error) (*Ledger[T], error) {
	l := &Ledger[T]{path: path}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return l, nil
	case err == nil && (!info.Mode().IsRegular() || info.Size() > sizeLimit):
		return nil, fmt.Errorf("%s is not a file of at most %d GiB", path, sizeLimit>>30)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	l.size = int64(len(content))
	number := 0
	for line := range bytes.Lines(content) {
		number++
		text := source.Decode(line)
		ended := bytes.HasSuffix(line, []byte("\n"))
		if !ended && !json.Valid([]byte(text)) &&
			bytes.HasPrefix([]byte(opening), line[:min(len(line), len(opening))]) {
			break
		}
		l.end += int64(len(line))
		l.lacksNewline = !ended
		if source.IsBlank(text) {
			continue
		}
		var entry T
		err = json.Unmarshal([]byte(text), &entry)
		if err == nil {
			err = check(entry)
		}
		if err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", path, number, err)
		}
		l.Entries = append(l.Entries, entry)
	}
	return l, nil
}

// Add writes an entry through to the disk.
func (l *Ledger[T]) Add(entry T) error {
	line, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	line = append(line, '\n')
	if l.lacksNewline {
		line = append([]byte("\n"), line...)
	}
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || info.Size() != l.size {
		return errors.Join(err, fmt.Errorf("%s has changed since it was read: let one run at a time add to it", l.path))
	}
	if err := file.Truncate(l.end); err != nil {
		return err
	}
	if _, err := file.WriteAt(line, l.end); err != nil {
		return err
	}
	l.end += int64(len(line))
	l.Entries = append(l.Entries, entry)
	l.size = l.end
	l.lacksNewline = false
	return file.Sync()
}
