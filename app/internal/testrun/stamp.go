package testrun

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// WriteStamp writes what the tests depend on outside the project: the sandbox, the environment, and when the
// toolchains and the granted paths last changed. It may hold secrets, so only a hash of it should be kept.
func (h *Harness) WriteStamp(w io.Writer) {
	// These differ from run to run.
	private := strings.NewReplacer(h.box.Root(), "", h.box.Scratch(), "", h.box.Cache(), "")
	fmt.Fprintln(w, h.Sandbox(), h.MayEdit(), h.grants)
	for _, path := range h.grants.AllPaths() {
		writeTimes(w, path, 1)
	}
	for _, d := range h.Drivers {
		fmt.Fprintln(w, d.Name(), d.folders, private.Replace(strings.Join(h.box.Inherited(d.machine.view), "\x00")))
		for _, path := range d.machine.view.Show {
			// Installing a Python package changes PREFIX/lib/python3.x/site-packages.
			const depth = 3
			if private.Replace(path) == path {
				writeTimes(w, path, depth)
			}
		}
	}
}

// writeTimes writes when a path last changed, and the folders so many levels below it.
func writeTimes(w io.Writer, path string, depth int) {
	info, err := os.Stat(path)
	if err != nil {
		return
	}
	fmt.Fprintln(w, path, info.ModTime().UnixNano())
	if depth == 0 {
		return
	}
	entries, _ := os.ReadDir(path) // a file has none
	for _, entry := range entries {
		if entry.IsDir() {
			writeTimes(w, filepath.Join(path, entry.Name()), depth-1)
		}
	}
}
