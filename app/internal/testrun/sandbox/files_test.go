//go:build unix

package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"testing"
	"time"
)

func TestLinksAndPipesDoNotMisleadTheHost(t *testing.T) {
	forKinds(t, everyKind, func(t *testing.T, kind Kind) {
		outside := folderOf(t, map[string]string{"secret": "secret"})
		before := snapshot(t, outside)
		box := open(t, folderOf(t, nil), Options{Kind: kind})
		wantOutput(
			t,
			box,
			View{},
			script(
				"ln -s %[1]s out; ln -s %[1]s/secret file; ln -s ../../../../../../../..%[1]s up; ln -s loop loop; mkfifo pipe",
				outside,
			),
			"",
		)
		for _, path := range []string{"out/secret", "out/new", "up/secret", "file", "loop", "pipe", "../lock", outside + "/secret"} {
			if content, err := box.Read(path); err == nil {
				t.Errorf("%s reads as %q", path, content)
			}
			if box.Write(path, []byte("x")) == nil {
				t.Errorf("%s was written", path)
			}
		}
		for _, pattern := range []string{"**", "*/*", "out/*", "pipe/*", "../*", outside + "/*"} {
			if matches, _ := box.Glob(pattern); len(matches) > 0 {
				t.Errorf("%s matches %q", pattern, matches)
			}
		}
		if box.Remove("out/secret") == nil || box.Remove(".") == nil {
			t.Error("too much could be removed")
		}
		check(t, box.Remove("out"))
		check(t, box.Remove("absent/too"))
		wantUnchanged(t, outside, before)

		check(t, box.Write("huge", nil))
		check(t, os.Truncate(box.inCopy("huge"), maxFileBytes+1))
		if _, err := box.Read("huge"); !errors.Is(err, errTooLarge) {
			t.Errorf("a huge file gave %v", err)
		}
		if _, err := box.Read("absent"); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("an absent file gave %v", err)
		}
	})
}

func TestGlob(t *testing.T) {
	forKinds(t, everyKind, func(t *testing.T, kind Kind) {
		outer := folderOf(t, map[string]string{
			"p[1]/a.py": "", "p[1]/src/b.py": "", "p[1]/folder.py/c": "", "p[1]/src/circle": "-> ..",
			"p[1]/.venv/pyvenv.cfg": "", "p[1]/.venv/lib/d.py": "", "p[1]/node_modules/dep/package.json": "",
		})
		box := open(t, outer+"/p[1]", Options{Kind: kind})
		check(t, box.Write(box.Scratch()+"/new/e.xml", nil))
		for pattern, want := range map[string][]string{
			"**/*.py":                     {"a.py", "src/b.py"},
			"./*.py":                      {"a.py"},
			box.Root() + "/src/*":         {box.Root() + "/src/b.py"},
			box.Scratch() + "/**":         {box.Scratch() + "/new/e.xml"},
			".venv/**/*.py":               {".venv/lib/d.py"},
			"node_modules/*/package.json": {"node_modules/dep/package.json"},
			"absent/**":                   nil,
		} {
			if got, err := box.Glob(pattern); err != nil || !slices.Equal(got, want) {
				t.Errorf("%s matches %q, %v", pattern, got, err)
			}
		}
	})
}

func TestEachReplacementHasALaterWholeSecond(t *testing.T) {
	project := folderOf(t, map[string]string{"a": "0"})
	check(t, os.Chmod(project+"/a", 0o550))
	box := open(t, project, Options{Kind: None})
	last := time.Now()
	for round := range 4 {
		if round == 3 {
			check(t, box.Remove("a"))
		}
		check(t, box.Write("a", []byte("1")))
		info, err := os.Stat(box.inCopy("a"))
		if check(t, err); info.ModTime().Unix() <= last.Unix() || round < 3 && info.Mode() != 0o550 {
			t.Errorf("round %d: %v of %v, after %v", round, info.Mode(), info.ModTime(), last)
		}
		last = info.ModTime()
	}
}
