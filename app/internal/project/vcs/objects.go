package vcs

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

var (
	errMissing   = errors.New("missing")
	errAmbiguous = errors.New("ambiguous")
)

// header is what `git cat-file` says of an object. The kind is "missing" or "ambiguous" if it found none.
type header struct {
	id, kind string
	size     int64
}

func readHeader(answers *bufio.Reader) (header, error) {
	line, err := answers.ReadString('\n')
	if err != nil {
		return header{}, err
	}
	words := strings.Fields(line)
	if len(words) > 0 {
		if last := words[len(words)-1]; last == "missing" || last == "ambiguous" {
			return header{kind: last}, nil
		}
	}
	if len(words) != 3 {
		return header{}, fmt.Errorf("git gave the unexpected answer %.80q", line)
	}
	size, err := strconv.ParseInt(words[2], 10, 64)
	return header{id: words[0], kind: words[1], size: size}, err
}

// describe finds an object by any name that git knows, and does not read it.
func (r *Repository) describe(name string) (header, error) {
	var found header
	err := r.ask(context.Background(), "cat-file --batch-check", name, func(answers *bufio.Reader) (err error) {
		found, err = readHeader(answers)
		return err
	})
	switch {
	case err != nil:
		return found, err
	case found.kind == "missing":
		return found, missing(name)
	case found.kind == "ambiguous":
		return found, errAmbiguous
	}
	return found, nil
}

func missing(id string) error { return fmt.Errorf("the object %.12s is %w", id, errMissing) }

// object reads one of a given kind. It fails if that has over limit bytes.
func (r *Repository) object(ctx context.Context, id, kind string, limit int64) ([]byte, error) {
	var content []byte
	err := r.ask(ctx, "cat-file --batch", id, func(answers *bufio.Reader) error {
		found, err := readHeader(answers)
		switch {
		case err != nil:
			return err
		case found.kind == "missing":
			return missing(id)
		case found.kind != kind:
			return fmt.Errorf("the object %.12s is not a %s", id, kind)
		case found.size < 0 || found.size > limit:
			return limitError(fmt.Sprintf("the %s %.12s is over the limit of %d MiB", kind, id, limit>>20))
		}
		content = make([]byte, found.size)
		if _, err := io.ReadFull(answers, content); err != nil {
			return err
		}
		// Git sends on whatever a crafted blob holds, and that must not pass for the next answer.
		end, err := answers.ReadByte()
		if err == nil && (end != '\n' || answers.Buffered() > 0) {
			return fmt.Errorf("the object %.12s is longer than it says", id)
		}
		return err
	})
	return content, err
}

// blob reads one version of a file, unless it has over limit bytes.
func (r *Repository) blob(id string, limit int64) (content []byte, fits bool, err error) {
	found, err := r.describe(id)
	if err != nil {
		return nil, false, r.unreadable(err)
	}
	if found.size > limit {
		return nil, false, nil
	}
	content, err = r.object(context.Background(), id, "blob", limit)
	if err != nil {
		return nil, false, r.unreadable(err)
	}
	return content, true, nil
}

// Blob reads one version of a file. It is empty if that has over limit bytes.
func (r *Repository) Blob(id string, limit int64) (string, error) {
	content, _, err := r.blob(id, limit)
	return string(content), err
}
