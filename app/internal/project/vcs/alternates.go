package vcs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxObjectFolders bounds the work that a crafted list of alternates can cause.
const maxObjectFolders = 64

// objectFolders are all in which git will look for an object.
type objectFolders struct {
	// all has the repository's own first, and then its alternates, as `git clone --shared` and `--reference` make them.
	all []string
	// lost is an alternate that does not exist, or "". Git goes on without it.
	lost string
}

func (o *objectFolders) alternates() []string { return o.all[1:] }

// add checks a folder of objects, and then those that it borrows from.
func (o *objectFolders) add(folder string) error {
	if slices.Contains(o.all, folder) {
		return nil
	}
	if len(o.all) == maxObjectFolders {
		return fmt.Errorf("it borrows objects from over %d folders: %s", maxObjectFolders, adviceOnAlternates)
	}
	o.all = append(o.all, folder)
	if err := checkObjectFolder(folder); err != nil {
		return err
	}
	list := filepath.Join(folder, "info", "alternates")
	content, err := readPlain(list, smallFileLimit)
	if err != nil {
		return err
	}
	for line := range strings.SplitSeq(content, "\n") {
		if line == "" || line[0] == '#' {
			continue
		}
		// Git must find no folder that was not checked, and its versions differ on a ".." after a name.
		if line[0] == '"' || strings.Contains(line, "\x00") || goesDownAndUp(line) {
			return fmt.Errorf("%s has a path with quotes or an inner \"..\": write it plainly", list)
		}
		alternate, err := realPathFrom(folder, line)
		if errors.Is(err, fs.ErrNotExist) {
			o.lost = line
			continue
		}
		if err != nil {
			return fmt.Errorf("cannot follow %s: %w", list, err)
		}
		if err := o.add(alternate); err != nil {
			return err
		}
	}
	return nil
}

func goesDownAndUp(path string) bool {
	parts := strings.Split(filepath.ToSlash(path), "/")
	firstName := slices.IndexFunc(parts, func(part string) bool { return part != "" && part != "." && part != ".." })
	return firstName >= 0 && slices.Contains(parts[firstName:], "..")
}

// checkObjectFolder looks only where git does, since an alternate may name any folder at all.
func checkObjectFolder(folder string) error {
	info, err := os.Lstat(folder)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return notPlain(folder)
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		if name != "pack" && name != "info" && len(name) != len("ff") {
			continue
		}
		if err := checkPlain(filepath.Join(folder, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

var asQuoted = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// alternatesFile is the text that makes an empty folder of objects borrow from some others.
func alternatesFile(folders []string) string {
	var text strings.Builder
	for _, folder := range folders {
		fmt.Fprintf(&text, "\"%s\"\n", asQuoted.Replace(filepath.ToSlash(folder)))
	}
	return text.String()
}
