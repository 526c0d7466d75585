package project

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"bugmap/app/internal/source"
	"bugmap/app/internal/store"
)

// Stored is a JSON file of what the user decided. It has a "version" at its top.
type Stored struct {
	// Root is a folder that exists, and that neither reading nor writing may leave.
	Root, Name string
	Version    int
	// Limit is in bytes, and by default that of a source file.
	Limit int64
}

func (s Stored) limit() int64 { return cmp.Or(s.Limit, source.SizeLimit) }

func (s Stored) String() string { return filepath.Join(s.Root, s.Name) }

// Read fills value, or leaves it alone if there is no file. It refuses a field that value lacks,
// which the next Write would lose.
func (s Stored) Read(value any) error {
	content, err := source.Location{Root: s.Root, Name: s.Name, Path: s.Name}.BytesUpTo(s.limit())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = s.decode(source.Decode(content), value)
	}
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", s, err)
	}
	return nil
}

var conflictMarker = regexp.MustCompile(`(?m)^(<{7}|={7}|>{7})`)

func (s Stored) decode(text string, value any) error {
	var header struct{ Version int }
	var syntax *json.SyntaxError
	switch err := json.Unmarshal([]byte(text), &header); {
	case source.IsBlank(text):
		return nil
	case err != nil && conflictMarker.MatchString(text):
		return errors.New(
			"it has merge conflict markers: edit it to keep what both sides added, and remove the markers",
		)
	case errors.As(err, &syntax):
		line := 1 + strings.Count(text[:syntax.Offset-1], "\n")
		return fmt.Errorf("line %d is not valid JSON: %w", line, err)
	case err != nil:
		return err
	case header.Version > s.Version:
		return fmt.Errorf("it has version %d, and this bugmap knows up to %d: update bugmap", header.Version, s.Version)
	case header.Version < 1:
		return errors.New(`it has no "version"`)
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(value)
}

// Write replaces the file in one step.
func (s Stored) Write(value any) error {
	var content bytes.Buffer
	encoder := json.NewEncoder(&content)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false) // people read it, in diffs
	err := encoder.Encode(value)
	if err == nil {
		err = s.replace(content.Bytes())
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", s, err)
	}
	return nil
}

func (s Stored) replace(content []byte) error {
	if int64(len(content)) > s.limit() {
		return fmt.Errorf("it would pass the limit of %d MiB", s.limit()>>20)
	}
	root, err := os.OpenRoot(s.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(filepath.Dir(s.Name), 0o777); err != nil {
		return err
	}
	return store.Replace(root, s.Name, store.Options{Mode: 0o666}, store.Bytes(content))
}
