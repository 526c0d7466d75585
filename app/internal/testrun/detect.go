// Package testrun finds a project's tests and runs them, through runner plugins, on a copy in a sandbox. It gives
// results whose paths are the project's own. It imports plugins, sandbox, project, source, spectrum and cache.
package testrun

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"bugmap/app/internal/project"
	"bugmap/app/internal/source"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// Project is a folder whose tests may be run.
type Project struct {
	// Root is absolute, with no links in it.
	Root string
	sdk.Project
	spare *Spare
	// notes say what the list of files may lack.
	notes []string
}

// Survey lists the files of the project in a folder.
func Survey(ctx context.Context, folder string) (Project, error) {
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		return Project{}, fmt.Errorf("%s is not a folder", folder)
	}
	listing, err := project.List(ctx, []string{folder}, func(string) bool { return true })
	if err != nil {
		return Project{}, err
	}
	if len(listing.Files) == 0 {
		return Project{}, fmt.Errorf("%s has no files", folder)
	}
	p := Project{Root: listing.Files[0].Root, notes: listing.Notes}
	for _, file := range listing.Files {
		p.Files = append(p.Files, slashed(file.Name))
	}
	slices.Sort(p.Files)
	return p, nil
}

// ignoredPaths tells of a file or folder whether it holds nothing of the project's, but for what keeps a folder in git.
func (p Project) ignoredPaths() func(name string) bool {
	own := map[string]bool{}
	for _, file := range p.Files {
		own[file] = true
		base := strings.ToLower(path.Base(file))
		if strings.HasPrefix(base, ".") || strings.HasPrefix(base, "readme") {
			continue
		}
		for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
			own[folder] = true
		}
	}
	return func(name string) bool { return !own[name] }
}

// Suite is the tests of one package, and the plugin that runs them.
type Suite struct {
	sdk.Suite
	runner *plugins.Plugin
	spare  *Spare
	// folders are the rules of all the plugins, since a project may hold any language's dependencies.
	folders []sdk.FolderRule
}

// Name tells suites apart for the user.
func (s Suite) Name() string {
	if s.Folder == "." {
		return s.Tool
	}
	return s.Tool + " in " + s.Folder
}

// IsTestCode reports whether any of the suites calls a file test code.
func IsTestCode(suites []Suite, path string) bool {
	return slices.ContainsFunc(suites, func(suite Suite) bool { return matchesAny(suite.TestFiles, path) })
}

// Detect asks every runner for suites. It runs nothing of the project's. With a command it gives at most one.
func Detect(ctx context.Context, host *plugins.Host, p Project, notify func(string)) ([]Suite, error) {
	var suites []Suite
	folders := host.Conventions().Folders
	err := p.askEveryRunner(
		ctx,
		host,
		sdk.Job{Op: sdk.OpDetect, Project: p.Project},
		notify,
		func(runner *plugins.Plugin, done sdk.Done) {
			for _, suite := range done.Suites {
				suites = append(suites, Suite{Suite: suite, runner: runner, spare: p.spare, folders: folders})
			}
		},
	)
	if len(p.Command) == 0 || len(suites) == 0 {
		return suites, err
	}
	preferred := max(slices.IndexFunc(suites, func(s Suite) bool { return !s.Fallback }), 0)
	return suites[preferred : preferred+1], err
}

func (p Project) askEveryRunner(
	ctx context.Context,
	host *plugins.Host,
	job sdk.Job,
	notify func(string),
	take func(*plugins.Plugin, sdk.Done),
) error {
	spare := p.spare
	if spare == nil {
		spare = new(Spare)
		defer spare.Close()
	}
	for _, runner := range host.Runners() {
		if !slices.Contains(runner.Manifest().Ops, job.Op) {
			continue
		}
		var done sdk.Done
		session, err := spare.start(ctx, runner)
		if err == nil {
			done, err = session.Do(ctx, job, readOnlyMachine{root: p.Root})
			spare.keep(session)
		}
		if failure, ok := errors.AsType[*plugins.Failure](err); ok {
			notify(failure.Error())
		} else if err != nil {
			return err
		}
		take(runner, done)
	}
	return nil
}

// readOnlyMachine is the machine of a job that may only read the project.
type readOnlyMachine struct{ root string }

var errReadOnly = errors.New("this job may only read the project")

func (o readOnlyMachine) Read(path string) ([]byte, error) {
	if !fs.ValidPath(path) {
		return nil, fmt.Errorf("%q is not a clean path inside the project", path)
	}
	return source.Location{Root: o.root, Name: path, Path: path}.Bytes()
}

func (o readOnlyMachine) Glob(pattern string) ([]string, error) {
	root, err := os.OpenRoot(o.root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return doublestar.Glob(root.FS(), pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
}

func (readOnlyMachine) Write(string, []byte) error          { return errReadOnly }
func (readOnlyMachine) Remove(string) error                 { return errReadOnly }
func (readOnlyMachine) Getenv(string) string                { return "" }
func (readOnlyMachine) Find(string) string                  { return "" }
func (readOnlyMachine) Run(sdk.Command) (sdk.Ending, error) { return sdk.Ending{}, errReadOnly }
func (readOnlyMachine) Start(sdk.Command) (int, error)      { return 0, errReadOnly }
func (readOnlyMachine) Send(int, []byte) error              { return errReadOnly }
func (readOnlyMachine) Stop(int) (sdk.Ending, error)        { return sdk.Ending{}, errReadOnly }
func (readOnlyMachine) Report(sdk.Result)                   {}

func (readOnlyMachine) Receive(int, float64) ([]byte, sdk.Reception, error) {
	return nil, "", errReadOnly
}
