package sandbox

import (
	"context"
	"errors"
	"io/fs"
)

var isolatingKinds []Kind

func probe(context.Context, Kind) error { return errors.ErrUnsupported }

func landlockVersion() int { return 0 }

// Windows needs no helpers: a job ends with its last handle, and the next run removes the copy.
func runHelper([]string) (code int, isHelper bool) { return 0, false }

type cleaner struct{}

func startCleaner(string) (*cleaner, error) { return &cleaner{}, nil }

func (*cleaner) stop() {}

// ownedByUser holds because each user has a temporary folder of their own.
func ownedByUser(fs.FileInfo) bool { return true }
