package corpus

import (
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// eachRecord streams the objects of a .jsonl file, plain or under gzip, or of any other that is one JSON array.
func eachRecord[T any](files fs.FS, name string, visit func(T) error) error {
	file, err := files.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	var data io.Reader = file
	plainName, zipped := strings.CutSuffix(strings.ToLower(name), ".gz")
	if zipped {
		if data, err = gzip.NewReader(file); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	decoder := json.NewDecoder(transform.NewReader(data, unicode.BOMOverride(transform.Nop)))
	isArray := !strings.HasSuffix(plainName, ".jsonl")
	if isArray {
		if opening, err := decoder.Token(); err != nil || opening != json.Delim('[') {
			return fmt.Errorf("%s is not a JSON array, and its name does not end in .jsonl", name)
		}
	}
	for number := 1; decoder.More(); number++ {
		var record T
		if err := decoder.Decode(&record); err != nil {
			return fmt.Errorf("%s, record %d: %w", name, number, err)
		}
		if err := visit(record); err != nil {
			return err
		}
	}
	// More is false after an error too, and gzip tells of a wrong checksum only at the very end.
	if isArray {
		if _, err := decoder.Token(); err != nil {
			return fmt.Errorf("%s is cut short or damaged: its array does not end", name)
		}
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return fmt.Errorf("%s is cut short or damaged: %w", name, cmp.Or(err, errors.New("more follows its array")))
	}
	return nil
}

// patches reads the single-statement sets, whose records hold only a unified diff. The bug is the text
// of its first hunk, which is a few lines and not the whole function.
func (im *importer) patches(file, language string) error {
	// Each field has the spelling of ManySStuBs4J, and then those of TSSB and PyPIBugs.
	type record struct {
		FixPatch, Diff             string
		ProjectName, Project, Repo string
		FixCommitSHA1, Hash        string
		CommitSHA                  string `json:"commit_sha"`
	}
	return eachRecord(os.DirFS(filepath.Dir(file)), filepath.Base(file), func(r record) error {
		identity := Bug{
			ID:       cmp.Or(r.FixCommitSHA1, r.CommitSHA, r.Hash),
			Language: language,
			Project:  cmp.Or(r.ProjectName, r.Project, r.Repo),
		}
		return im.addWhole(identity, firstHunk(cmp.Or(r.FixPatch, r.Diff)))
	})
}

func firstHunk(patch string) pair {
	var before, after strings.Builder
	headers := 0
	for line := range strings.Lines(patch) {
		if strings.HasPrefix(line, "@@") || headers > 0 && strings.HasPrefix(line, "diff ") {
			headers++
			continue
		}
		if headers == 1 && (line[0] == ' ' || line[0] == '-') {
			before.WriteString(line[1:])
		}
		if headers == 1 && (line[0] == ' ' || line[0] == '+') {
			after.WriteString(line[1:])
		}
	}
	return pairOf(before.String(), after.String())
}
