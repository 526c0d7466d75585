package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
)

func (b *Box) copyProject(ctx context.Context) error {
	list := inventory{box: b}
	if err := list.add(ctx, "."); err != nil {
		return err
	}
	var files errgroup.Group
	files.SetLimit(runtime.GOMAXPROCS(0))
	var err error
	for _, entry := range list.items {
		if err = errors.Join(err, ctx.Err()); err != nil {
			break
		}
		switch {
		case entry.how == shared:
			err = b.share(entry)
		case entry.how == packaged:
			err = b.sharePackage(entry.name, entry.packages)
		case entry.info.IsDir():
			err = os.Mkdir(b.inCopy(entry.name), 0o700)
		case entry.info.Mode().IsRegular():
			files.Go(func() error { return b.copyFile(entry) })
		default:
			err = b.copyLink(entry.name)
		}
	}
	err = errors.Join(err, files.Wait())
	// Folders come last, since filling one changes its time, and needs it writable.
	for _, entry := range slices.Backward(list.items) {
		if err == nil && entry.how == copied && entry.info.IsDir() {
			err = b.copyModeAndTime(entry)
		}
	}
	if err != nil {
		return fmt.Errorf("copying the project: %w", err)
	}
	return nil
}

func (b *Box) inCopy(name string) string { return filepath.Join(b.project.host, name) }

func (b *Box) copyFile(entry item) error {
	from, err := os.OpenFile(filepath.Join(b.original, entry.name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		b.notify("the copy lacks %s: %v", entry.name, err)
		return nil
	}
	defer from.Close()
	to, err := os.OpenFile(b.inCopy(entry.name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close(), b.copyModeAndTime(entry))
}

func (b *Box) copyModeAndTime(entry item) error {
	path := b.inCopy(entry.name)
	return errors.Join(os.Chtimes(path, time.Time{}, entry.info.ModTime()), os.Chmod(path, entry.info.Mode().Perm()))
}

// copyLink keeps what a link means: one into the project leads into the copy, and any other where it did.
func (b *Box) copyLink(name string) error {
	path := filepath.Join(b.original, name)
	target, err := os.Readlink(path)
	if err != nil {
		return err
	}
	if filepath.IsAbs(target) || !filepath.IsLocal(filepath.Join(filepath.Dir(name), target)) {
		target = under(filepath.Dir(path), target)
		if resolved, err := filepath.EvalSymlinks(target); err == nil && !within(target, b.original) &&
			within(resolved, b.original) {
			target = resolved
		}
		if within(target, b.original) {
			if target, err = filepath.Rel(filepath.Dir(path), target); err != nil {
				return err
			}
		} else {
			b.explainLinkOut(name, target)
		}
	}
	return b.link(target, name)
}

// explainLinkOut names the grant that a link needs, if it leads to what tests do not see. Runners show what the links
// among installed packages lead to.
func (b *Box) explainLinkOut(name, target string) {
	const mostExplained = 3
	resolved, err := filepath.EvalSymlinks(target)
	if err != nil || b.kind == None || b.linksOut >= mostExplained || strings.Contains(name, "node_modules") {
		return
	}
	for _, shown := range slices.Concat(systemPaths, b.options.Grants.AllPaths()) {
		folder, err := filepath.EvalSymlinks(shown)
		if err == nil && within(resolved, folder) {
			return
		}
	}
	b.linksOut++
	b.notify("the link %s leads out of the project, so tests cannot follow it: if they need to, add --allow-path %s%s",
		name, target, ReadOnly)
}

func (b *Box) link(target, name string) error {
	err := os.Symlink(target, b.inCopy(name))
	if err != nil && runtime.GOOS == "windows" {
		return fmt.Errorf("%w (links need Windows' Developer Mode)", err)
	}
	return err
}

// share shows a folder or a file of the user's in the copy, read-only.
func (b *Box) share(entry item) error {
	path := filepath.Join(b.original, entry.name)
	b.dependencies = append(b.dependencies, area{seen: path, host: path})
	if entry.isData && b.kind == None {
		b.notify(
			"%s is large and ignored, so it is not copied: with no sandbox, tests can change the original",
			entry.name,
		)
	} else if entry.isData {
		b.notify("%s is large and ignored, so it is not copied: tests can read it, and cannot change it", entry.name)
	}
	switch {
	case b.kind != Bubblewrap:
		return b.link(path, entry.name)
	case entry.info.IsDir():
		return os.Mkdir(b.inCopy(entry.name), 0o755)
	}
	return os.WriteFile(b.inCopy(entry.name), nil, 0o600)
}

// sharePackage links one package, so that the folder of packages stays writable and its workspace links lead to the
// copy. A mount for each package would take seconds, so under bubblewrap all share one. That has the folder's name
// too, for packages to find each other in.
func (b *Box) sharePackage(name, packages string) error {
	host := filepath.Join(b.original, packages)
	all := area{seen: host, host: host}
	target := filepath.Join(b.original, name)
	if b.kind == Bubblewrap {
		mountPoint := filepath.Join(packages, ".bugmap", filepath.Base(packages))
		if err := os.MkdirAll(b.inCopy(mountPoint), 0o755); err != nil {
			return err
		}
		all.seen = filepath.Join(b.original, mountPoint)
		target = filepath.Join(all.seen, name[len(packages):])
	}
	if !slices.Contains(b.dependencies, all) {
		b.dependencies = append(b.dependencies, all)
	}
	return b.link(target, name)
}
