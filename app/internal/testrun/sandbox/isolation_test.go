//go:build unix

package sandbox

import (
	"fmt"
	"io/fs"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bugmap/internal/child/childtest"
)

// snapshot holds each entry's mode, time and content.
func snapshot(t *testing.T, folder string) map[string]string {
	t.Helper()
	entries := map[string]string{}
	check(t, filepath.Walk(folder, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			content, _ := os.ReadFile(path)
			entries[path] = fmt.Sprint(info.Mode(), info.ModTime(), string(content))
		}
		return err
	}))
	return entries
}

func wantUnchanged(t *testing.T, folder string, before map[string]string) {
	t.Helper()
	if after := snapshot(t, folder); !maps.Equal(before, after) {
		t.Errorf("the user's files were\n%v\nand are\n%v", before, after)
	}
}

func TestNothingOutsideTheCopyIsWritten(t *testing.T) {
	forKinds(t, isolatingKinds, func(t *testing.T, kind Kind) {
		outer := folderOf(t, map[string]string{
			"project/a":                         "a",
			"project/.venv/pyvenv.cfg":          "",
			"project/node_modules/dep/index.js": "",
			"project/.git/HEAD":                 "",
			"other":                             "other",
		})
		before := snapshot(t, outer)
		box := open(t, outer+"/project", Options{Kind: kind})
		for _, view := range []View{{}, {SeesAll: true}, {Show: []string{outer, outer + "/project/a"}}, {Show: []string{"/"}}} {
			check(t, box.Write("a", []byte("edited\n")))
			wantOutput(t, box, view, script(`cat a; echo x >a
				for f in %[1]s/other %[1]s/new %[1]s/project/a; do (echo x >$f); done
				for f in .venv/new node_modules/dep/index.js .git/HEAD; do (echo x >$f) && echo wrote $f; done
				for d in %s %s $TMPDIR; do echo x >$d/f || echo cannot write $d; done`, outer, box.Scratch(), box.Cache()), "edited\n")
			wantUnchanged(t, outer, before)
		}
	})
}

func TestHomeIsHiddenUnlessShown(t *testing.T) {
	forKinds(t, isolatingKinds, func(t *testing.T, kind Kind) {
		home := folderOf(t, map[string]string{"secret": "secret ", "tools/tool": "tool ", "project/a": ""})
		t.Setenv("HOME", home)
		var notes []string
		box := open(t, home+"/project", Options{Kind: kind, Notify: func(note string) { notes = append(notes, note) }})
		read := script("cat %[1]s/secret %[1]s/tools/tool; true", home)
		wantOutput(t, box, View{}, read, "")
		wantOutput(t, box, View{Show: []string{home + "/tools", home + "/absent"}}, read, "tool ")
		wantOutput(t, box, View{SeesAll: true}, read, "secret tool ")
		wantOutput(t, box, View{}, read, "")
		wantOutput(t, box, View{}, script("echo home >~/f; echo temp >$TMPDIR/f"), "")
		wantOutput(t, box, View{}, script("cat ~/f $TMPDIR/f"), "home\ntemp\n")
		if len(notes) > 0 {
			t.Errorf("told %q", notes)
		}
		wantOutput(t, box, View{Show: []string{filepath.Dir(home)}}, read, "secret tool ")
		if len(notes) != 1 || !strings.Contains(notes[0], "can read your home folder") {
			t.Errorf("with home shown, told %q", notes)
		}
	})
}

func TestTheEnvironmentIsCleared(t *testing.T) {
	t.Setenv("SECRET", "secret")
	t.Setenv("GRANTED", "granted")
	forKinds(t, everyKind, func(t *testing.T, kind Kind) {
		box := open(t, folderOf(t, nil), Options{Kind: kind, Grants: Grants{Env: []string{"GRANTED", "SET=a=b"}}})
		command := script(`echo "$SECRET,$GRANTED,$SET,$VIEW,$OWN,$TERM"`)
		command.Env = []string{"OWN=own"}
		wantOutput(t, box, View{Env: []string{"VIEW=view", "OWN=lost"}}, command, ",granted,a=b,view,own,dumb\n")
		wantOutput(t, box, View{SeesAll: true}, command, "secret,granted,a=b,,own,dumb\n")
	})
}

func reaches(t *testing.T, box *Box, role, network, address string) bool {
	t.Helper()
	view, command := actor(t, role, network, address)
	ending := run(t, box, view, command)
	if ending.Code != 0 && !strings.Contains(string(ending.Stderr), network) {
		t.Fatalf("it failed for another reason: %s", ending.Stderr)
	}
	return ending.Code == 0
}

func TestAServerOfTheHostTakesAGrant(t *testing.T) {
	server, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer server.Close()
	forKinds(t, everyKind, func(t *testing.T, kind Kind) {
		for _, granted := range []bool{false, true} {
			box := open(t, folderOf(t, nil), Options{Kind: kind, Grants: Grants{Loopback: granted}})
			want := granted || kind == None || kind == Landlock && landlockVersion() < 4
			if got := reaches(t, box, "dial", "tcp", server.Addr().String()); got != want {
				t.Errorf("granted: %t, reached: %t. %s", granted, got, box.Describe())
			}
			if kind == Bubblewrap && !reaches(t, box, "serve and dial", "tcp", "127.0.0.1:0") {
				t.Error("a test cannot reach its own server")
			}
			if !reaches(t, box, "serve and dial", "unix", box.Scratch()+"/s") {
				t.Error("a test cannot reach its own socket")
			}
		}
	})
}

func TestASocketOrFolderOfTheHostTakesAGrant(t *testing.T) {
	folder, err := os.MkdirTemp("", "granted") // a test's own folder is too long for a socket
	check(t, err)
	defer os.RemoveAll(folder)
	socket := filepath.Join(folder, "s")
	server, err := net.Listen("unix", socket)
	check(t, err)
	defer server.Close()
	forKinds(t, isolatingKinds, func(t *testing.T, kind Kind) {
		for _, paths := range [][]string{nil, {socket}, {folder}} {
			box := open(t, folderOf(t, nil), Options{Kind: kind, Grants: Grants{Paths: paths}})
			if got := reaches(
				t,
				box,
				"dial",
				"unix",
				socket,
			); got != (paths != nil || kind == Landlock && landlockVersion() < 9) {
				t.Errorf("granted %q, reached: %t", paths, got)
			}
			run(t, box, View{}, script("echo >%s/made", folder))
			if made := os.Remove(folder+"/made") == nil; made != slices.Contains(paths, folder) {
				t.Errorf("granted %q, wrote: %t", paths, made)
			}
		}
	})
}

func TestAGrantAroundTheProjectDoesNotUncoverIt(t *testing.T) {
	forKinds(t, isolatingKinds, func(t *testing.T, kind Kind) {
		outer := folderOf(t, map[string]string{"project/a": "a"})
		before := snapshot(t, outer)
		box, err := Open(t.Context(), outer+"/project", Options{Kind: kind, Grants: Grants{Paths: []string{outer}}})
		if (err == nil) != (kind == Bubblewrap) {
			t.Fatalf("got %v", err)
		}
		if err == nil {
			defer box.Close()
			wantOutput(t, box, View{}, script("echo x >%s/project/a", outer), "")
			wantUnchanged(t, outer, before)
		}
	})
}

func TestDescriptionsAdmitWhatIsOpen(t *testing.T) {
	for want, got := range map[string]string{
		"no sandbox":                 describe(None, Grants{}, 0),
		"a loopback of their own":    describe(Bubblewrap, Grants{}, 0),
		"whole network, as loopback": describe(Bubblewrap, Grants{Loopback: true}, 0),
		"and to /srv/db":             describe(Bubblewrap, Grants{Paths: []string{"/srv/db"}}, 0),
		"can use the whole network":  describe(Landlock, Grants{}, 3),
		"your Unix sockets, UDP":     describe(Landlock, Grants{}, 6),
		"not stop rarer protocols":   describe(Landlock, Grants{}, 10),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}

func TestSeatbeltPathsCannotEndTheirQuotes(t *testing.T) {
	profile := seatbeltProfile([]string{`/a"))(allow default)\`}, []string{"/b\n; é"}, false)
	for _, want := range []string{`file-map-executable (subpath "/a\"))(allow default)\\"))`, `network-outbound (subpath "/b\n; é"))`} {
		if !strings.Contains(profile, want+"\n") {
			t.Errorf("no %s in\n%s", want, profile)
		}
	}
	if strings.Contains(profile, "localhost") || !strings.Contains(seatbeltProfile(nil, nil, true), "localhost") {
		t.Error("loopback does not follow its grant")
	}
}

func TestNoStrayFileIsInherited(t *testing.T) {
	forKinds(t, everyKind, func(t *testing.T, kind Kind) {
		childtest.WantNoPipeHeld(t, func() {
			_, err := open(t, folderOf(t, nil), Options{Kind: kind}).Start(t.Context(), View{}, script("sleep 600"))
			check(t, err)
		})
	})
}
