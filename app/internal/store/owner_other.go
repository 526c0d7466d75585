//go:build !unix

package store

import (
	"io/fs"
	"os"
)

// keepOwner does nothing here, where a new file inherits its folder's permissions.
func keepOwner(*os.File, fs.FileInfo) error { return nil }
