package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"syscall"
)

const (
	// SizeLimit is some 50,000 lines. People do not write files that long.
	SizeLimit = 2 << 20
	// minifiedLine is the length in bytes past which a line was not written by a person.
	minifiedLine = 1000
)

// Location is a file inside a folder that reading may not leave. With no Name, the Root itself is a
// file that the user named.
type Location struct {
	Root, Name string
	// Path is for showing, and uses slashes.
	Path string
	// Text is the content, if there is no Root.
	Text string
	// Unnamed is set if the user named only a folder above the file. Read then refuses one that holds settings or keys.
	Unnamed bool
}

// Read reads a file that is fit to scan. Otherwise it returns nil, and why.
func (l Location) Read() (*File, Skip) {
	content, err := l.Bytes()
	if err != nil {
		return nil, SkipFor(l.Path, err)
	}
	file := New(l.Path, content)
	switch {
	case file.unreadable != nil:
		return nil, Skip{l.Path, NotSource, file.unreadable.Error()}
	case len(file.Text) > SizeLimit && file.cells != nil:
		return nil, Skip{l.Path, Oversized, fmt.Sprintf("the limit is %d MiB of code", SizeLimit>>20)}
	case strings.Contains(file.Text, "\x00"):
		return nil, Skip{l.Path, Binary, "it has NUL bytes; UTF-16 needs a byte order mark"}
	case IsBlank(file.Text):
		return nil, Skip{l.Path, Empty, ""}
	case isQtTranslation(file):
		return nil, Skip{l.Path, NotSource, "it is XML, as Qt's translations are"}
	case isMinified(file):
		return nil, Skip{l.Path, Minified, fmt.Sprintf("named .min.*, or mostly lines of over %d bytes", minifiedLine)}
	case l.Unnamed && file.HoldsSettings():
		return nil, SkipSettings(l.Path)
	}
	return file, Skip{}
}

// Bytes reads a regular file within the size limit.
func (l Location) Bytes() ([]byte, error) { return l.BytesUpTo(SizeLimitOf(l.Path)) }

// SizeLimitOf gives the most bytes that a file of some name may have.
func SizeLimitOf(name string) int64 {
	if IsNotebook(name) {
		return notebookLimit
	}
	return SizeLimit
}

// BytesUpTo reads a regular file within a limit of whole MiB.
func (l Location) BytesUpTo(limit int64) ([]byte, error) {
	if l.Root == "" {
		return []byte(l.Text), nil
	}
	file, err := l.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, Skip{l.Path, Special, ""}
	case info.Size() > limit:
		return nil, Skip{l.Path, Oversized, fmt.Sprintf("the limit is %d MiB", limit>>20)}
	}
	return io.ReadAll(io.LimitReader(file, info.Size()))
}

// Open opens a file that has a Root.
func (l Location) Open() (*os.File, error) {
	const flags = os.O_RDONLY | syscall.O_NONBLOCK // or opening a named pipe would wait for a writer
	if l.Name == "" {
		return os.OpenFile(l.Root, flags, 0)
	}
	root, err := os.OpenRoot(l.Root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.OpenFile(l.Name, flags, 0)
}

// SkipFor explains a failure to read a path.
func SkipFor(path string, err error) Skip {
	if skip, ok := errors.AsType[Skip](err); ok {
		return skip
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return Skip{path, Unreadable, err.Error()}
}

// isQtTranslation matches the files that share TypeScript's extension.
func isQtTranslation(f *File) bool {
	isXML := strings.HasPrefix(f.Text, "<?xml") || strings.HasPrefix(f.Text, "<!DOCTYPE TS") ||
		strings.HasPrefix(f.Text, "<TS ")
	return isXML && strings.EqualFold(path.Ext(f.Path), ".ts")
}

var dataURI = regexp.MustCompile(`;base64,[A-Za-z0-9+/=]+`)

// isMinified allows for a picture or two among code that a person wrote.
func isMinified(f *File) bool {
	const allowedData = 64 << 10
	inLongLines := 0
	inDataURIs := 0
	for line := range strings.Lines(f.Text) {
		if len(line) <= minifiedLine {
			continue
		}
		inLongLines += len(line)
		code := dataURI.ReplaceAllString(line, "")
		if len(code) <= minifiedLine {
			inDataURIs += len(line)
		}
	}
	inLongLines -= min(inDataURIs, allowedData)
	name := strings.ToLower(path.Base(f.Path))
	return inLongLines > len(f.Text)*3/4 || path.Ext(strings.TrimSuffix(name, path.Ext(name))) == ".min"
}
