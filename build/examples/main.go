// Command examples packs the example projects that git tracks into the archive that the app embeds.
// The same files give the same bytes, stored as they are so that git keeps only what changes.
//
//	go run ./build/examples FOLDER ARCHIVE
package main

import (
	"archive/zip"
	"bytes"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: examples FOLDER ARCHIVE")
	}
	if err := pack(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func pack(folder, target string) error {
	names, err := exec.Command("git", "-C", folder, "ls-files", "--", "README.md", "*/*").Output()
	if err != nil {
		return err
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name := range strings.FieldsSeq(string(names)) {
		content, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			return err
		}
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		if err != nil {
			return err
		}
		if _, err := entry.Write(content); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return os.WriteFile(target, packed.Bytes(), 0o666)
}
