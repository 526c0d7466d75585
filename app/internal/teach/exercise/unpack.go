package exercise

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"bugmap/app/internal/project"
)

// packed is the files of a folder or a zip, by clean paths with slashes.
type packed map[string]packedFile

type packedFile struct {
	isPlain bool
	open    func() (io.ReadCloser, error)
}

// read gives up to one byte more than the limit.
func (f packedFile) read(limit int) ([]byte, error) {
	opened, err := f.open()
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return io.ReadAll(io.LimitReader(opened, int64(limit)+1))
}

const maxSubmittedFiles = 100_000

var errTooManyFiles = fmt.Errorf("it has over %d files", maxSubmittedFiles)

// isJunk is true of what tools and systems leave in a folder.
func isJunk(name string) bool {
	return strings.HasPrefix(name, ".") || project.IsInDependency(name+"/") ||
		slices.Contains(
			[]string{"__macosx", "__pycache__", "thumbs.db", "ehthumbs.db", "desktop.ini"},
			strings.ToLower(name),
		)
}

// unpacker lists what a student hands in, without the junk.
type unpacker struct {
	// ownNames has the folded name of each file and folder of the handout. None of those is junk.
	ownNames map[string]bool
}

func newUnpacker(given handout) unpacker {
	u := unpacker{map[string]bool{}}
	for name := range given {
		for part := range strings.SplitSeq(name, "/") {
			u.ownNames[folded(part)] = true
		}
	}
	return u
}

func (u unpacker) isJunk(name string) bool { return isJunk(name) && !u.ownNames[folded(name)] }

// add takes backslashes for slashes: some Windows tools write them in a zip, and others then unpack them as part of a
// name.
func (u unpacker) add(files packed, name string, file packedFile) {
	name = strings.ReplaceAll(name, `\`, "/")
	clean := path.Clean("/" + name)[1:]
	if !strings.HasSuffix(name, "/") && !slices.ContainsFunc(strings.Split(clean, "/"), u.isJunk) {
		files[clean] = file
	}
}

func (u unpacker) listFolder(folder fs.FS) (packed, error) {
	files := packed{}
	return files, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case len(files) > maxSubmittedFiles:
			return errTooManyFiles
		case entry.IsDir() && name != "." && u.isJunk(entry.Name()):
			return fs.SkipDir
		case !entry.IsDir():
			u.add(
				files,
				name,
				packedFile{entry.Type().IsRegular(), func() (io.ReadCloser, error) { return folder.Open(name) }},
			)
		}
		return nil
	})
}

func (u unpacker) listZip(content io.ReaderAt, size int64) (packed, error) {
	archive, err := zip.NewReader(content, size)
	if err != nil {
		return nil, fmt.Errorf("it is not a zip, or is damaged (%w): unpack it into a folder, or ask for it again", err)
	}
	files := packed{}
	for _, file := range archive.File {
		const encrypted = 1 // a bit of the flags
		if file.Flags&encrypted != 0 {
			return nil, fmt.Errorf("%s has a password: unpack the zip into a folder", file.Name)
		}
		name := file.Name
		if !utf8.ValidString(name) {
			// The format's default, in which every byte is valid.
			name, _ = charmap.CodePage437.NewDecoder().String(name)
		}
		if !file.Mode().IsDir() {
			u.add(files, name, packedFile{file.Mode().IsRegular(), file.Open})
		}
	}
	if len(files) > maxSubmittedFiles {
		return nil, errTooManyFiles
	}
	return files, nil
}

// addInnerZip lists the one zip among some files as if it were a folder. Course sites wrap an upload so.
func (u unpacker) addInnerZip(files packed) error {
	zips := slices.DeleteFunc(slices.Collect(maps.Keys(files)), func(name string) bool {
		return !files[name].isPlain || !strings.EqualFold(path.Ext(name), ".zip") || u.ownNames[folded(path.Base(name))]
	})
	if len(zips) != 1 {
		return nil
	}
	const limit = 4 * handoutLimit
	content, err := files[zips[0]].read(limit)
	if err != nil {
		return fmt.Errorf("%s: %w", zips[0], err)
	}
	if len(content) > limit {
		return fmt.Errorf("%s is over %d MiB: unpack it into a folder", zips[0], limit>>20)
	}
	inner, err := u.listZip(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return fmt.Errorf("%s: %w", zips[0], err)
	}
	delete(files, zips[0])
	for name, file := range inner {
		files[zips[0]+"/"+name] = file
	}
	return nil
}
