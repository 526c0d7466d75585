package model

import (
	"os"
	"path/filepath"
)

// bundledFolder is where an offline archive has the default model: in "model", beside the program. It is "" unless
// every file is there at its pinned size, so that another folder of that name is left alone. Verify checks the pinned
// hashes.
func bundledFolder() string {
	program, err := os.Executable()
	if err == nil {
		program, err = filepath.EvalSymlinks(program)
	}
	if err != nil {
		return ""
	}
	folder := filepath.Join(filepath.Dir(program), "model")
	for _, file := range defaultFiles {
		info, err := os.Lstat(filepath.Join(folder, file.Name))
		if err != nil || info.Size() != file.Size ||
			!info.Mode().IsRegular() {
			return ""
		}
	}
	return folder
}
