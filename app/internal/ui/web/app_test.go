package web

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bugmap/app/internal/core"
	"bugmap/app/internal/testrun/sandbox"
	"bugmap/plugins"
)

var (
	tiny, _ = filepath.Abs("../../../../model/testdata/tiny")
	host    *plugins.Host
)

func TestMain(m *testing.M) {
	plugins.HandOver()
	sandbox.HandOver()
	caches, _ := os.UserCacheDir()
	var err error
	if host, err = plugins.Open(plugins.Options{CacheDir: filepath.Join(caches, "bugmap", "plugins")}); err != nil {
		panic(err)
	}
	defer host.Close()
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("want an error with %q, got %v", want, err)
	}
}

func function(name string) string {
	return fmt.Sprintf("def %s(values):\n    total = sum(values)\n    return total / len(values)\n", name)
}

// page follows an app as the frontend does.
type page struct {
	*App
	t            *testing.T
	folder       string
	last         Update
	files        map[string]File
	results      map[string]TestResult
	suspectFiles []SuspectFile
}

// findSandbox stands in for trying which sandbox works, unless it is nil.
var findSandbox func(context.Context) (core.Sandbox, []string)

func newPage(t *testing.T, home string) *page {
	t.Setenv("BUGMAP_CACHE", t.TempDir())
	c, err := core.New(core.Options{
		Home: home, Engine: core.EngineOptions{Model: tiny, Device: "cpu", Offline: true},
		RefuseNearbyModel: true, Plugins: host, FindSandbox: findSandbox,
	})
	must(t, err)
	t.Cleanup(func() { must(t, c.Close()) })
	p := &page{t: t, folder: t.TempDir()}
	p.App, err = New(c, core.Workspace{})
	must(t, err)
	t.Cleanup(p.Close)
	return p
}

// openFiles starts the scan of a new project.
func openFiles(t *testing.T, files map[string]string) *page {
	p := newPage(t, t.TempDir())
	for name, content := range files {
		p.save(name, content)
	}
	must(t, p.Open(t.Context(), p.folder))
	return p
}

func (p *page) save(name, content string) {
	path := filepath.Join(p.folder, name)
	must(p.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(p.t, os.WriteFile(path, []byte(content), 0o600))
}

func (p *page) until(what string, holds func() bool) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), 2*time.Minute)
	defer cancel()
	for first := true; first || p.last.More || !holds(); first = false {
		seen := p.last.Cursor
		if first {
			seen.Revision = 0
		}
		update, err := p.Watch(ctx, seen)
		if err != nil {
			p.t.Fatalf("never saw %s: %+v, %+v", what, p.last.Project, p.last.Reader)
		}
		if update.Cursor.Project != seen.Project {
			p.files, p.results = map[string]File{}, map[string]TestResult{}
		}
		for _, result := range update.Results {
			p.results[result.ID] = result
		}
		if update.SuspectFiles != nil {
			p.suspectFiles = update.SuspectFiles
		}
		for _, file := range update.Files {
			p.files[file.Path] = file
		}
		p.last = update
	}
}

func (p *page) untilPhase(phase ScanPhase) {
	p.t.Helper()
	p.until(string(phase), func() bool { return p.last.Project != nil && p.last.Project.Phase == phase })
}

func (p *page) untilFunction(path, name string) {
	p.t.Helper()
	p.until(name, func() bool { return len(p.files[path].Findings) == 1 && p.files[path].Findings[0].Function == name })
}

func (p *page) untilNotice(text string) {
	p.t.Helper()
	p.until(text, func() bool { return strings.Contains(fmt.Sprint(p.last.Notices), text) })
}
