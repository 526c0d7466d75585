package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// systemPaths are always readable, where they exist.
var systemPaths = []string{
	"/usr", "/etc", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/opt", "/snap", "/nix/store", "/gnu/store",
	"/run/current-system", "/sys/devices/system", "/sys/fs/cgroup", "/sys/kernel/mm",
	"/System/Library", "/System/Cryptexes", "/System/Volumes/Preboot/Cryptexes", "/Library", "/Applications/Xcode.app",
	"/var/db/timezone", "/var/db/dyld", "/var/db/xcode_select_link", "/var/select",
}

// layout is the file tree of one command.
type layout struct {
	areas []area
	// links are the host's symlinks on the way to areas, by path. Bubblewrap's tree has only those that we make.
	links map[string]string
	// mounted says that nothing else exists. Otherwise the tree is the host's, and the areas are what may be read.
	mounted bool
	temp    string
}

func (b *Box) layout(view View) layout {
	l := layout{links: map[string]string{}, mounted: b.kind == Bubblewrap, temp: b.temp.seen}
	if b.kind == None {
		return l
	}
	for _, path := range systemPaths {
		l.show(path, false)
	}
	if shared, err := realPath("/dev/shm"); err == nil && b.kind == Landlock && !within(b.original, shared) {
		l.show(shared, true) // POSIX semaphores live there
	}
	if b.options.Grants.Loopback {
		l.show("/etc/resolv.conf", false) // often a link into /run
	}
	writable, readable := b.options.Grants.SplitPaths()
	shown := slices.Concat(view.Show, readable)
	if view.SeesAll {
		// Some version managers, and some desktops' removable disks, are under /run, which is otherwise hidden.
		shown = slices.Concat(shown, []string{"/", "/run/media"}, filepath.SplitList(os.Getenv("PATH")))
	}
	for _, path := range shown {
		l.show(under(b.Root(), path), false)
	}
	if home, err := realPath(os.Getenv("HOME")); err == nil && os.Getenv("HOME") != "" && !view.SeesAll &&
		!within(home, b.original) {
		if place, isShown := areaOf(l.areas, home); isShown {
			b.notify("tests can read your home folder, because %s is shown to them", place.seen)
		}
	}
	if l.mounted {
		// What lies in the project is the copy's to show.
		l.areas = slices.DeleteFunc(l.areas, func(a area) bool { return within(a.seen, b.original) })
		l.trace(b.alias)
	}
	for _, path := range writable {
		l.show(path, true)
	}
	if l.mounted && !slices.ContainsFunc(l.areas, func(a area) bool { return a.seen == "/tmp" }) {
		l.temp = "/tmp"
		l.areas = append(l.areas, area{seen: l.temp, host: b.temp.host, writable: true})
	}
	l.areas = slices.Concat(
		l.areas,
		[]area{b.project, b.scratch, b.cache, b.home, b.temp},
		b.dependencies,
		view.placeholders,
	)
	return l
}

func (l *layout) trace(path string) (resolved string) {
	resolved, _ = follow(path, func(step string) string {
		target, err := os.Readlink(step)
		if err == nil {
			l.links[step] = target
		}
		return target
	})
	return resolved
}

func (l *layout) show(path string, writable bool) {
	if _, err := os.Stat(path); err != nil {
		return
	}
	path = l.trace(path)
	// These two must stay the sandbox's own, to hold its mount points.
	if l.mounted && (path == "/" || path == "/run") {
		entries, _ := os.ReadDir(path) // one that cannot be listed has nothing to show
		for _, entry := range entries {
			child := filepath.Join(path, entry.Name())
			if entry.Type()&fs.ModeSymlink != 0 {
				l.trace(child)
			} else if !slices.Contains([]string{"/proc", "/dev", "/run", "/run/bugmap"}, child) {
				l.show(child, writable)
			}
		}
		return
	}
	if around, covered := areaOf(l.areas, path); covered && (around.writable || !writable) {
		return
	}
	l.areas = slices.DeleteFunc(l.areas, func(a area) bool { return within(a.seen, path) && (writable || !a.writable) })
	l.areas = append(l.areas, area{seen: path, host: path, writable: writable})
}

// host finds the file that a command would open by this path.
func (l *layout) host(seen string) (path string, visible bool) {
	if !l.mounted {
		path, err := filepath.EvalSymlinks(seen)
		_, readable := areaOf(l.areas, path)
		return path, err == nil && (readable || len(l.areas) == 0)
	}
	seen, err := follow(seen, func(step string) string {
		if target := linkIn(l.areas, step); target != "" {
			return target
		}
		if _, covered := areaOf(l.areas, step); covered && !within(step, l.temp) {
			return ""
		}
		return l.links[step]
	})
	place, ok := areaOf(l.areas, seen)
	if err != nil || !ok {
		return "", false
	}
	return filepath.Join(place.host, place.name(seen)), true
}
