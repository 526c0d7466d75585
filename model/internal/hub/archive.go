package hub

import (
	"archive/tar"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	archiveVersion = 1
	manifestName   = "bugmap-model.json"
	manifestLimit  = 1 << 20
)

// Manifest is the first entry of an archive, which is a tar file. Its Files follow it, in order.
type Manifest struct {
	Version int    `json:"version"`
	Repo    string `json:"repo"`
	// Revision is the branch, tag or commit that the model was asked for by.
	Revision string `json:"revision"`
	Commit   string `json:"commit"`
	Files    []File `json:"files"`
}

// Pack writes an archive of the files in a folder, and fails if one lacks its hash.
func (c *Client) Pack(ctx context.Context, out io.Writer, manifest Manifest, folder string) error {
	manifest.Version = archiveVersion
	listing, err := json.MarshalIndent(manifest, "", "  ")
	if err != nil {
		return err
	}
	archive := tar.NewWriter(out)
	if err := archive.WriteHeader(entryOf(File{Name: manifestName, Size: int64(len(listing))})); err != nil {
		return err
	}
	if _, err := archive.Write(listing); err != nil {
		return err
	}
	for _, file := range manifest.Files {
		if err := c.packFile(ctx, archive, file, filepath.Join(folder, file.Name)); err != nil {
			return err
		}
	}
	return archive.Close()
}

// entryOf has no owner and no date, so one model always makes the same archive.
func entryOf(file File) *tar.Header {
	return &tar.Header{Name: file.Name, Size: file.Size, Mode: 0o644}
}

func (c *Client) packFile(ctx context.Context, archive *tar.Writer, file File, path string) error {
	content, err := os.Open(path)
	if err != nil {
		return err
	}
	defer content.Close()
	if err := archive.WriteHeader(entryOf(file)); err != nil {
		return err
	}
	err = copyChecked(archive, c.watch(ctx, content, file), file)
	if errors.Is(err, errWrongHash) || errors.Is(err, tar.ErrWriteTooLong) {
		return damaged(path)
	}
	return err
}

// Archive is one that is being read.
type Archive struct {
	Manifest
	entries *tar.Reader
}

// OpenArchive reads and checks the manifest of an archive of size bytes.
func OpenArchive(in io.Reader, size int64) (*Archive, error) {
	a := &Archive{entries: tar.NewReader(in)}
	if entry, err := a.entries.Next(); err != nil || entry.Name != manifestName || entry.Size > manifestLimit {
		return nil, errors.New("it is not a model's archive, as `bugmap models export` writes one")
	}
	switch err := json.NewDecoder(a.entries).Decode(&a.Manifest); {
	case a.Version > archiveVersion:
		return nil, fmt.Errorf(
			"it has version %d, and this bugmap knows up to %d: update bugmap",
			a.Version,
			archiveVersion,
		)
	case err != nil || !a.isWellFormed():
		return nil, fmt.Errorf("its %s is not valid", manifestName)
	}
	for i, file := range a.Files {
		a.Files[i].Repo, a.Files[i].Commit = a.Repo, a.Commit
		if file.Size > size {
			return nil, errCutShort
		}
		size -= file.Size
	}
	return a, nil
}

var (
	plainName   = regexp.MustCompile(`^\w[\w.-]*$`)
	errCutShort = errors.New("it is cut short: copy it again")
)

// isWellFormed matters because every name becomes part of a path.
func (m Manifest) isWellFormed() bool {
	owner, name, _ := strings.Cut(m.Repo, "/")
	names := []string{owner, name, m.Revision}
	for _, file := range m.Files {
		names = append(names, file.Name)
		if file.Size < 0 || !hashPattern.MatchString(file.Hash) {
			return false
		}
	}
	for _, name := range names {
		if !plainName.MatchString(name) || !filepath.IsLocal(name) {
			return false
		}
	}
	return m.Version > 0 && len(m.Files) > 0 && commitPattern.MatchString(m.Commit)
}

// Unpack puts an archive's files in the cache, each only once it is whole and verified. A damaged copy that is there is
// replaced. It leaves the revision to be remembered.
func (c *Client) Unpack(ctx context.Context, a *Archive) error {
	for _, file := range a.Files {
		entry, err := a.entries.Next()
		if err == nil && (entry.Name != file.Name || entry.Size != file.Size || entry.Typeflag != tar.TypeReg) {
			err = tar.ErrHeader
		}
		if err == nil {
			err = c.unpackFile(ctx, file, c.watch(ctx, a.entries, file))
		}
		switch {
		case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
			return errCutShort
		case errors.Is(err, errWrongHash) || errors.Is(err, tar.ErrHeader):
			return fmt.Errorf("its %s is damaged: copy the archive again", file.Name)
		case err != nil:
			return err
		}
	}
	return nil
}

func (c *Client) unpackFile(ctx context.Context, file File, content io.Reader) error {
	target := c.Cache.pathOf(file)
	if known := HashOf(target); known != "" && known != file.Hash {
		return fmt.Errorf(
			"the cache has another %s for the same commit: if you trust the archive more, delete %s",
			file.Name,
			filepath.Dir(target),
		)
	}
	for _, path := range []string{c.Cache.blobOf(file), target} {
		if Verify(path, file.Hash) != nil {
			_ = os.Remove(path) // mostly it is not there
		}
	}
	return c.place(ctx, file, func(blob string) error {
		partial, err := os.Create(blob + partialSuffix)
		if err != nil {
			return err
		}
		defer os.Remove(partial.Name()) // fails harmlessly after the rename
		if err := cmp.Or(copyChecked(partial, content, file), partial.Sync(), partial.Close()); err != nil {
			return err
		}
		return os.Rename(partial.Name(), blob)
	})
}

// watched is a file's content, which reports its progress and ends with a context.
type watched struct {
	io.Reader
	after func(read int) error
}

func (w watched) Read(buffer []byte) (int, error) {
	n, err := w.Reader.Read(buffer)
	return n, cmp.Or(w.after(n), err)
}

func (c *Client) watch(ctx context.Context, content io.Reader, file File) io.Reader {
	var done int64
	return watched{content, func(read int) error {
		done += int64(read)
		if c.Progress != nil {
			c.Progress(file.Name, done, file.Size)
		}
		return ctx.Err()
	}}
}
