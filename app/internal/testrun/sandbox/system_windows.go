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

type janitor struct{}

func startJanitor(string) (*janitor, error) { return &janitor{}, nil }

func (*janitor) dismiss() {}

// ownedByUser holds because each user has a temporary folder of their own.
func ownedByUser(fs.FileInfo) bool { return true }
