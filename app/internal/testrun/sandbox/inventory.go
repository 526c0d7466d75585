package sandbox

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

const maxCopyEntries = 500_000

// treatment is how an entry of the project gets into the copy.
type treatment int

const (
	copied   treatment = iota
	shared             // a dependency folder, shown read-only
	packaged           // a package in node_modules, which is shared with its neighbours
	omitted
)

type item struct {
	name string // from the project's root
	info fs.FileInfo
	how  treatment
}

// inventory lists a project before anything is copied, so that one too large is refused quickly.
type inventory struct {
	box   *Box
	items []item // a folder comes before its entries
	bytes int64
}

func (v *inventory) add(ctx context.Context, folder string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	entries, err := os.ReadDir(filepath.Join(v.box.original, folder))
	if err != nil && folder == "." {
		return err
	} else if err != nil {
		v.box.notify("the copy lacks what is in %s: %v", folder, err)
	}
	for _, entry := range entries {
		name := filepath.Join(folder, entry.Name())
		info, err := entry.Info()
		if err != nil {
			v.box.notify("the copy lacks %s: %v", name, err)
			continue
		}
		how := v.treatment(name, info)
		omit := v.box.options.Omit
		if how == omitted || how == copied && omit != nil && omit(filepath.ToSlash(name)) {
			continue
		}
		v.items = append(v.items, item{name, info, how})
		if info.Mode().IsRegular() {
			v.bytes += info.Size()
		}
		if err := v.checkSize(); err != nil {
			return err
		}
		if how == copied && info.IsDir() {
			if err := v.add(ctx, name); err != nil {
				return err
			}
		}
	}
	return nil
}

// Tools write to these folders of node_modules, and make them again when they are missing.
var packageCaches = []string{".cache", ".tmp", ".vite", ".vite-temp", ".vitest"}

func (v *inventory) treatment(name string, info fs.FileInfo) treatment {
	path := filepath.Join(v.box.original, name)
	has := func(marker string) bool {
		_, err := os.Lstat(filepath.Join(path, marker))
		return err == nil
	}
	base, inModules := info.Name(), filepath.Base(filepath.Dir(name)) == nodeModules
	switch {
	// With no sandbox, or by a .git file's pointer, git would write to the user's own repository.
	case base == ".git" && (v.box.kind == None || !info.IsDir()), path == v.box.cache.host:
		return omitted
	case info.Mode().IsRegular(), info.Mode()&fs.ModeSymlink != 0:
		return copied
	case !info.IsDir():
		v.box.notify("the copy lacks %s, which is a socket, pipe or device", name)
		return omitted
	case inModules && slices.Contains(packageCaches, base):
		return omitted
	case inModules && (base == ".bin" || strings.HasPrefix(base, "@")):
		return copied
	case inModules && strings.HasPrefix(base, "."): // a store, such as pnpm's
		return shared
	case modulesFolder(name) != "":
		return packaged
	case base == ".git", base == ".tox", base == ".nox", has("pyvenv.cfg"), has("conda-meta"):
		return shared
	case base == "target" && has("CACHEDIR.TAG"):
		v.box.notify("the copy lacks the build folder %s, so the first build starts from nothing", name)
		return omitted
	}
	return copied
}

const nodeModules = "node_modules"

// modulesFolder gives the node_modules that has name as a package, scoped or not, or else "".
func modulesFolder(name string) string {
	folder := filepath.Dir(name)
	if strings.HasPrefix(filepath.Base(folder), "@") {
		folder = filepath.Dir(folder)
	}
	if filepath.Base(folder) != nodeModules {
		return ""
	}
	return folder
}

func (v *inventory) checkSize() error {
	limit := v.box.options.CopyBytes
	switch {
	case v.bytes > limit:
		largest := v.largest(func(i item) int64 {
			if i.info.IsDir() {
				return 0
			}
			return i.info.Size()
		})
		return fmt.Errorf("tests run on a copy, and the project is past the limit of %s: the largest part so far is %s", humanize.IBytes(uint64(limit)), largest)
	case len(v.items) > maxCopyEntries:
		largest := v.largest(func(item) int64 { return 1 })
		return fmt.Errorf("tests run on a copy, and the project is past the limit of %d files: the largest part so far is %s", maxCopyEntries, largest)
	}
	return nil
}

// largest names the heaviest entry at the top of the project.
func (v *inventory) largest(weigh func(item) int64) (heaviest string) {
	weights := map[string]int64{}
	for _, entry := range v.items {
		top, _, _ := strings.Cut(entry.name, separator)
		if weights[top] += weigh(entry); weights[top] > weights[heaviest] {
			heaviest = top
		}
	}
	return heaviest
}
