//go:build unix

package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

func TestMain(m *testing.M) {
	HandOver()
	if len(os.Args) > 2 && os.Args[1] == actFlag {
		if err := act(os.Args[2], os.Args[3:]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	os.Exit(m.Run())
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func need(t testing.TB, kind Kind) {
	t.Helper()
	if err := Try(t.Context(), kind); err != nil && kind == Bubblewrap && os.Getenv("BUGMAP_TEST_TOOLCHAINS") == "1" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("%s is unavailable: %v", kind, err)
	}
}

func forKinds(t *testing.T, kinds []Kind, test func(t *testing.T, kind Kind)) {
	for _, kind := range kinds {
		t.Run(string(kind), func(t *testing.T) {
			need(t, kind)
			test(t, kind)
		})
	}
}

var everyKind = append([]Kind{None}, isolatingKinds...)

// folderOf makes files. Content that starts with "-> " makes a link, in which @@ is the folder.
func folderOf(t testing.TB, files map[string]string) string {
	t.Helper()
	folder, err := realPath(t.TempDir())
	check(t, err)
	for name, content := range files {
		path := filepath.Join(folder, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			check(t, os.Symlink(strings.ReplaceAll(target, "@@", folder), path))
		} else {
			check(t, os.WriteFile(path, []byte(content), 0o755))
		}
	}
	return folder
}

func builtinFolders(t testing.TB) []sdk.FolderRule {
	t.Helper()
	host, err := plugins.Open(plugins.Options{})
	check(t, err)
	defer host.Close()
	return host.Conventions().Folders
}

func open(t testing.TB, project string, options Options) *Box {
	t.Helper()
	options.Folders = builtinFolders(t)
	box, err := Open(t.Context(), project, options)
	check(t, err)
	t.Cleanup(func() { check(t, box.Close()) })
	return box
}

func script(format string, args ...any) sdk.Command {
	return sdk.Command{Args: []string{"sh", "-c", fmt.Sprintf(format, args...)}}
}

func run(t testing.TB, box *Box, view View, command sdk.Command) sdk.Ending {
	t.Helper()
	ending, err := box.Run(t.Context(), view, command)
	check(t, err)
	return ending
}

func wantOutput(t *testing.T, box *Box, view View, command sdk.Command, want string) {
	t.Helper()
	if ending := run(t, box, view, command); ending.Code != 0 || string(ending.Stdout) != want {
		t.Errorf("%q gave code %d, %q and %q, want %q", command.Args, ending.Code, ending.Stdout, ending.Stderr, want)
	}
}
