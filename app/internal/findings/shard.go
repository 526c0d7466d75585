package findings

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"bugmap/app/internal/project"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
)

const (
	shardVersion = 1
	maxShards    = 10_000
)

// Shard is one of Count parts of a scan, counted from 1. The zero value is the whole.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// ParseShard reads one that is written as 2/8.
func ParseShard(text string) (Shard, error) {
	first, second, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(strings.TrimSpace(first))
	count, countErr := strconv.Atoi(strings.TrimSpace(second))
	if s := (Shard{index, count}); indexErr == nil && countErr == nil && s.isValid() {
		return s, nil
	}
	return Shard{}, fmt.Errorf("write it as 2/8: which part, counted from 1, of how many, up to %d", maxShards)
}

func (s Shard) isValid() bool { return s.Index >= 1 && s.Index <= s.Count && s.Count <= maxShards }

func (s Shard) String() string { return fmt.Sprint(s.Index, "/", s.Count) }

// Holds depends only on a file's path. So a file stays in its shard as others come and go, and that shard's cache has
// it.
func (s Shard) Holds(path string) bool {
	hash := sha256.Sum256([]byte(path))
	return s.Count == 0 || binary.BigEndian.Uint64(hash[:])%uint64(s.Count) == uint64(s.Index-1)
}

// shardHeader is the first line of a shard's file. A shardFile follows for each file.
type shardHeader struct {
	Version int    `json:"version"`
	Shard   Shard  `json:"shard"`
	Tool    string `json:"bugmap"`
	// Paths are as the command line gave them, and Flags are all of its others that can change a score.
	Paths []string `json:"paths"`
	Flags []string `json:"flags"`
	Base  string   `json:"base,omitempty"`
	// Tree is a hash of every file of the whole scan, as a score can depend on any of them.
	Tree  string `json:"tree"`
	Count int    `json:"file_count"`
	// Report has no files and no findings.
	Report report.Report `json:"report"`
}

type shardFile struct {
	report.File
	Findings []score.Unit `json:"findings"`
	// Parts say which lines compete for one finding.
	Parts []score.Part `json:"parts"`
}

// fits reports whether all its lines are in a file of some length.
func (f shardFile) fits(lineCount int) bool {
	var lines []int
	for _, unit := range slices.Concat(f.Findings, f.Units) {
		if unit.EndLine < unit.Line.Line {
			return false
		}
		lines = append(lines, unit.Line.Line, unit.EndLine)
	}
	for _, line := range f.Lines {
		lines = append(lines, line.Line)
	}
	for _, part := range f.Parts {
		lines = append(lines, part.Lines...)
	}
	return !slices.ContainsFunc(lines, func(line int) bool { return line < 1 || line > lineCount })
}

// TreeHash hashes the paths and texts of a listing's source.
func TreeHash(ctx context.Context, listing project.Listing) string {
	hash := sha256.New()
	for _, location := range listing.Files {
		if ctx.Err() != nil {
			break
		}
		if file, _ := location.Read(); file != nil {
			fmt.Fprintf(hash, "%q %s\n", file.Path, hashOf(file))
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// Part is how one shard was made.
type Part struct {
	Shard        Shard
	Paths, Flags []string
	Tree         string
}

// WriteShard writes a scan's scores before anything is filtered or ranked, which is left to Merge.
func (a *Audit) WriteShard(w io.Writer, part Part, result *report.Report) error {
	header := shardHeader{
		shardVersion,
		part.Shard,
		a.Version,
		part.Paths,
		part.Flags,
		a.Base(),
		part.Tree,
		len(result.Files),
		*result,
	}
	header.Report.Files = []report.File{}
	header.Report.Findings = []report.Finding{}
	out := bufio.NewWriter(w)
	encoder := json.NewEncoder(out)
	err := encoder.Encode(header)
	for _, file := range result.Files {
		scored := a.files[file.Path].scored
		err = cmp.Or(err, encoder.Encode(shardFile{file, scored.Findings, scored.Parts}))
	}
	return errors.Join(err, out.Flush())
}
