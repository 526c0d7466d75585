//go:build unix

package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"bugmap/plugins/sdk"
)

func TestTheCopyIsFaithfulAndSaysWhatItLacks(t *testing.T) {
	forKinds(t, everyKind, func(t *testing.T, kind Kind) {
		project := folderOf(
			t,
			map[string]string{"src/a": "a", "near": "-> src/a", "far": "-> @@/src/a", "target/CACHEDIR.TAG": ""},
		)
		check(t, syscall.Mkfifo(project+"/pipe", 0o600))
		check(t, os.Chmod(project+"/src/a", 0o640))
		for _, name := range []string{"/src/a", "/src"} {
			check(t, os.Chtimes(project+name, time.Time{}, time.Unix(1e9, 500)))
		}
		before, notes := snapshot(t, project+"/src"), ""
		box := open(t, project, Options{Kind: kind, Notify: func(note string) { notes += note }})
		for _, name := range []string{"/src/a", "/src"} {
			original, _ := os.Stat(project + name)
			copied, err := os.Stat(box.inCopy(name))
			if check(t, err); os.SameFile(original, copied) || copied.Mode() != original.Mode() ||
				!copied.ModTime().Equal(original.ModTime()) {
				t.Errorf("%s is %v of %v", name, copied.Mode(), copied.ModTime())
			}
		}
		if !strings.Contains(notes, "pipe") || !strings.Contains(notes, "target") {
			t.Errorf("told only %q", notes)
		}
		wantOutput(
			t,
			box,
			View{},
			script("test -L near && test -L far && printf b >>near && printf c >>far && cat src/a && chmod 500 src"),
			"abc",
		)
		check(t, box.Close())
		if _, err := os.Stat(box.store.folder); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("the copy is still there: %v", err)
		}
		wantUnchanged(t, project+"/src", before)
	})
}

var workspace = map[string]string{
	"packages/y/index.js":                                    "exports.y = 'original'",
	"packages/app/node_modules/@x/y":                         "-> ../../../y",
	"packages/app/node_modules/stored":                       "-> ../../../node_modules/.pnpm/stored/node_modules/stored",
	"node_modules/@x/y":                                      "-> ../../packages/y",
	"node_modules/absolute":                                  "-> @@/packages/y",
	"node_modules/@x/dep/index.js":                           "exports.dep = require('plain').plain",
	"node_modules/plain/index.js":                            "exports.plain = 'plain'",
	"node_modules/plain/cli":                                 "#!/bin/sh\necho cli",
	"node_modules/.bin/cli":                                  "-> ../plain/cli",
	"node_modules/.cache/old":                                "",
	"node_modules/.pnpm/stored/node_modules/stored/index.js": "exports.stored = 'stored'",
}

func TestWorkspaceLinksLeadToTheCopy(t *testing.T) {
	forKinds(t, everyKind, func(t *testing.T, kind Kind) {
		project := folderOf(t, workspace)
		before := snapshot(t, project)
		box := open(t, project, Options{Kind: kind})
		const edited = "exports.y = 'edited'"
		check(t, box.Write("packages/y/index.js", []byte(edited)))
		wantOutput(
			t,
			box,
			View{},
			script("cat node_modules/@x/y/* node_modules/absolute/* packages/app/node_modules/@x/y/*"),
			strings.Repeat(edited, 3),
		)
		wantOutput(t, box, View{}, script("cd node_modules && mkdir .cache .vite-temp && echo >.cache/new"), "")
		wantOutput(t, box, View{}, sdk.Command{Args: []string{"node_modules/.bin/cli"}}, "cli\n")
		if content, err := box.Read(
			"node_modules/plain/index.js",
		); string(
			content,
		) != workspace["node_modules/plain/index.js"] {
			t.Errorf("a dependency reads as %q, %v", content, err)
		}
		if box.Write("node_modules/plain/index.js", nil) == nil || box.Remove("node_modules/plain/index.js") == nil {
			t.Error("a dependency was changed")
		}
		t.Run("node", func(t *testing.T) {
			node, err := exec.LookPath("node")
			if err != nil {
				t.Skip(err)
			}
			wantOutput(t, box, View{SeesAll: true}, sdk.Command{Folder: "packages/app", Args: []string{
				node, "-p", "[require('@x/y').y, require('@x/dep').dep, require('stored').stored].join()",
			}}, "edited,plain,stored\n")
		})
		check(t, box.Close())
		wantUnchanged(t, project, before)
	})
}

func TestALargeProjectIsRefusedByItsLargestFolder(t *testing.T) {
	large := strings.Repeat("x", 600)
	project := folderOf(
		t,
		map[string]string{"a/small": "x", "data/1": large, "data/deep/2": large, ".venv/pyvenv.cfg": large + large},
	)
	temp := folderOf(t, nil)
	t.Setenv("TMPDIR", temp)
	if _, err := Open(
		t.Context(),
		project,
		Options{Kind: None, CopyBytes: 1000, Folders: builtinFolders(t)},
	); err == nil ||
		!strings.HasSuffix(err.Error(), " data") {
		t.Errorf("got %v", err)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestOpenRemovesOnlyStaleCopies(t *testing.T) {
	project := folderOf(t, map[string]string{"a": "a"})
	temp := folderOf(
		t,
		map[string]string{
			storePrefix + "1/lock":   "",
			storePrefix + "1/copy/a": "",
			storePrefix + "2/lock":   "",
			"other/copy/a":           "",
		},
	)
	t.Setenv("TMPDIR", temp)
	live := open(t, project, Options{Kind: None})
	open(t, project, Options{Kind: None})
	for name, want := range map[string]bool{storePrefix + "1": false, storePrefix + "2": true, "other": true, filepath.Base(live.store.folder): true} {
		if _, err := os.Stat(filepath.Join(temp, name)); (err == nil) != want {
			t.Errorf("%s should be kept: %t, and gives %v", name, want, err)
		}
	}
}

func TestTheCacheOutlastsABox(t *testing.T) {
	forKinds(t, everyKind, func(t *testing.T, kind Kind) {
		project, options := folderOf(t, nil), Options{Kind: kind, Cache: folderOf(t, nil) + "/new"}
		for _, want := range []string{"x", "xx"} {
			box := open(t, project, options)
			wantOutput(t, box, View{}, script("cd %s && printf x >>f && cat f", box.Cache()), want)
			check(t, box.Close())
		}
	})
}

func TestLargeIgnoredDataIsShownReadOnly(t *testing.T) {
	forKinds(t, []Kind{Bubblewrap, Landlock}, func(t *testing.T, kind Kind) {
		project := folderOf(
			t,
			map[string]string{"a": "", "var/one.bin": "1", "var/log": "", "shards/1": "2", "shards/2": ""},
		)
		check(t, os.Truncate(project+"/var/one.bin", 3<<30))
		check(t, os.Truncate(project+"/shards/1", 200<<20))
		check(t, os.Truncate(project+"/shards/2", 200<<20))
		notes := ""
		box := open(t, project, Options{
			Kind:      kind,
			IsIgnored: func(name string) bool { return name != "a" },
			Notify:    func(note string) { notes += note },
		})
		const tries = "head -c1 var/one.bin; head -c1 shards/1; echo >>var/log && printf w; ! (echo >>var/one.bin || echo >shards/3) 2>&-"
		wantOutput(t, box, View{}, script(tries), "12w")
		if !strings.Contains(notes, "var/one.bin is large") || !strings.Contains(notes, "shards is large") {
			t.Errorf("told only %q", notes)
		}
	})
}

func TestALinkOutIsNamedUntilItIsGranted(t *testing.T) {
	forKinds(t, []Kind{Bubblewrap, Landlock}, func(t *testing.T, kind Kind) {
		outer := folderOf(t, map[string]string{"app/lib": "-> ../shared", "shared/k": "k"})
		notes := ""
		options := Options{Kind: kind, Notify: func(note string) { notes += note }}
		wantOutput(t, open(t, outer+"/app", options), View{}, script("! cat lib/k 2>&-"), "")
		grant := outer + "/shared" + ReadOnly
		if !strings.HasSuffix(notes, "--allow-path "+grant) {
			t.Errorf("told only %q", notes)
		}
		notes = ""
		options.Grants.Paths = []string{grant}
		wantOutput(t, open(t, outer+"/app", options), View{}, script("cat lib/k && ! (echo >lib/k) 2>&-"), "k")
		if notes != "" {
			t.Errorf("told %q", notes)
		}
	})
}
