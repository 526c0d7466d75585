package tested

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"bugmap/app/internal/source"
)

// Record is a file of trials, one line of JSON each, that grows as they end. A nil Record keeps nothing.
type Record struct {
	Trials []Trial
	path   string
	// size is where the next trial goes: a killed run may have left half of one after it.
	size int64
}

// OpenRecord reads a record, which need not exist yet.
func OpenRecord(path string) (*Record, error) {
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	r := &Record{path: path}
	for line := range bytes.Lines(content) {
		var trial Trial
		switch text := source.Decode(line); {
		case source.IsBlank(text):
		case !bytes.HasSuffix(line, []byte("\n")) && bytes.HasPrefix(line, []byte(`{"version":`)):
			return r, nil
		case json.Unmarshal([]byte(text), &trial) != nil || trial.Version != Version || trial.Group == "":
			return nil, fmt.Errorf("%s is not a record of trials of version %d", path, Version)
		default:
			r.Trials = append(r.Trials, trial)
		}
		r.size += int64(len(line))
	}
	return r, nil
}

func (r *Record) find(id string) (Trial, bool) {
	if r != nil {
		if i := slices.IndexFunc(r.Trials, func(t Trial) bool { return t.ID == id }); i >= 0 {
			return r.Trials[i], true
		}
	}
	return Trial{}, false
}

func (r *Record) add(trial Trial) error {
	if r == nil {
		return nil
	}
	line, err := json.Marshal(trial)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(r.path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	written, err := file.WriteAt(append(line, '\n'), r.size)
	r.size += int64(written)
	return errors.Join(err, file.Truncate(r.size), file.Close())
}
