package sandbox

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"bugmap/plugins/sdk"
)

const (
	maxCopyEntries = 500_000
	// Ignored data past either of these is not copied.
	maxDataBytes   = 256 << 20
	maxDataEntries = 50_000
)

// buildFolders are ignored too, and may be as large, but builds write to them.
var buildFolders = strings.Fields("build dist out target node_modules .gradle .next .nuxt .svelte-kit")

// treatment is how an entry of the project gets into the copy.
type treatment int

const (
	copied   treatment = iota
	shared             // a dependency folder or large data, shown read-only
	packaged           // a link into a folder of packages, all of which is shown read-only
	omitted
)

type item struct {
	name string // from the project's root
	info fs.FileInfo
	how  treatment
	// packages is the folder of packages, for one that is packaged.
	packages string
	// isData means that it is shared for its size.
	isData bool
}

// inventory lists a project before anything is copied, so that one too large is refused quickly.
type inventory struct {
	box   *Box
	items []item // a folder comes before its entries
	bytes int64
	// data are where the ignored entries that are being listed start, the outermost first.
	data []mark
}

// mark is the size of an inventory before some entry.
type mark struct {
	items int
	bytes int64
}

// isDataTooLarge is of the innermost ignored entry, so that no more is made read-only than must be.
func (v *inventory) isDataTooLarge() bool {
	if len(v.data) == 0 {
		return false
	}
	start := v.data[len(v.data)-1]
	return v.bytes-start.bytes > maxDataBytes || len(v.items)-start.items > maxDataEntries
}

func (v *inventory) isData(name string) bool {
	isIgnored := v.box.options.IsIgnored
	isBuilt := slices.ContainsFunc(
		strings.Split(name, separator),
		func(part string) bool { return slices.Contains(buildFolders, part) },
	)
	return isIgnored != nil && !isBuilt && isIgnored(filepath.ToSlash(name))
}

// addEntry lists an entry with all that is in it, or shares it if it turns out to be large data.
func (v *inventory) addEntry(ctx context.Context, entry item) error {
	start := mark{len(v.items), v.bytes}
	isData := entry.how == copied && v.isData(entry.name)
	if isData {
		v.data = append(v.data, start)
		defer func() { v.data = v.data[:len(v.data)-1] }()
	}
	v.items = append(v.items, entry)
	if entry.info.Mode().IsRegular() {
		v.bytes += entry.info.Size()
	}
	if entry.how == copied && entry.info.IsDir() {
		if err := v.add(ctx, entry.name); err != nil {
			return err
		}
	}
	if isData && v.isDataTooLarge() {
		entry.how = shared
		entry.isData = true
		v.items = append(v.items[:start.items], entry)
		v.bytes = start.bytes
	}
	return nil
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
		next := v.itemFor(name, info)
		how := next.how
		omit := v.box.options.Omit
		if how == omitted || how == copied && omit != nil && omit(filepath.ToSlash(name)) {
			continue
		}
		if err := v.addEntry(ctx, next); err != nil || v.isDataTooLarge() {
			return err
		}
		if err := v.checkSize(); err != nil {
			return err
		}
	}
	return nil
}

// itemFor decides how an entry gets into the copy.
func (v *inventory) itemFor(name string, info fs.FileInfo) item {
	entry := item{name: name, info: info, how: copied}
	isGit := info.Name() == ".git"
	switch {
	// With no sandbox, or by a .git file's pointer, git would write to the user's own repository.
	case isGit && (v.box.kind == None || !info.IsDir()), filepath.Join(v.box.original, name) == v.box.cache.host:
		entry.how = omitted
	case isGit:
		entry.how = shared
	case info.IsDir():
		entry.how, entry.packages = v.folderTreatment(name)
	case !info.Mode().IsRegular() && info.Mode()&fs.ModeSymlink == 0:
		v.box.notify("the copy lacks %s, which is a socket, pipe or device", name)
		entry.how = omitted
	}
	return entry
}

// folderTreatment follows the first of [Options.Folders] that matches. For a package it gives the folder of packages.
func (v *inventory) folderTreatment(name string) (how treatment, packages string) {
	parts := strings.Split(name, separator)
	for _, rule := range v.box.options.Folders {
		first := len(parts) - 1 - strings.Count(rule.Path, "/")
		if first < 0 {
			continue
		}
		matches, _ := path.Match(rule.Path, strings.Join(parts[first:], "/")) // manifests' patterns are checked
		if !matches || rule.Contains != "" && !v.exists(filepath.Join(name, rule.Contains)) {
			continue
		}
		switch rule.Treatment {
		case sdk.CopyFolder:
			return copied, ""
		case sdk.ShareFolder:
			return shared, ""
		case sdk.PackageFolder:
			return packaged, filepath.Join(parts[:first+1]...)
		case sdk.CacheFolder:
			return omitted, ""
		case sdk.BuildFolder:
			v.box.notify("the copy lacks the build folder %s, so the first build starts from nothing", name)
			return omitted, ""
		}
	}
	return copied, ""
}

func (v *inventory) exists(name string) bool {
	_, err := os.Lstat(filepath.Join(v.box.original, name))
	return err == nil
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
		return fmt.Errorf(
			"tests run on a copy, and the project is past the limit of %s: the largest part so far is %s",
			humanize.IBytes(uint64(limit)),
			largest,
		)
	case len(v.items) > maxCopyEntries:
		largest := v.largest(func(item) int64 { return 1 })
		return fmt.Errorf(
			"tests run on a copy, and the project is past the limit of %d files: the largest part so far is %s",
			maxCopyEntries,
			largest,
		)
	}
	return nil
}

// largest names the heaviest entry at the top of the project.
func (v *inventory) largest(weigh func(item) int64) (heaviest string) {
	weights := map[string]int64{}
	for _, entry := range v.items {
		top, _, _ := strings.Cut(entry.name, separator)
		weights[top] += weigh(entry)
		if weights[top] > weights[heaviest] {
			heaviest = top
		}
	}
	return heaviest
}
