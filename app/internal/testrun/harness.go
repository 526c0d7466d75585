package testrun

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"bugmap/app/internal/store/cache"
	"bugmap/app/internal/testrun/sandbox"
	"bugmap/plugins/sdk"
)

// Harness is a copy of a project, with its suites ready to run. It is not safe for concurrent use.
type Harness struct {
	Drivers []*Driver
	// Unready says why the other suites cannot run.
	Unready []error

	box     *sandbox.Box
	consent Consent
	files   matcher
	grants  sandbox.Grants
	// originals has the first content of each file that is edited now.
	originals map[string][]byte
	// added has those of them that the project lacks.
	added map[string]bool
	// prepared counts the drivers so far, each of which has a scratch folder.
	prepared int
	// hasLeftovers means that a run has been seen to write into the copy.
	hasLeftovers bool
}

// Open copies the project and prepares its suites. It fails if none is ready.
func Open(ctx context.Context, p Project, suites []Suite, authorization Authorization) (*Harness, error) {
	if !authorization.runTests {
		return nil, ErrNotTrusted
	}
	if len(suites) == 0 {
		return nil, ErrNoSuites
	}
	options := authorization.Options
	options.Folders = suites[0].folders
	options.IsIgnored = p.ignoredPaths()
	if options.Cache == "" {
		var err error
		if options.Cache, err = cache.Builds(p.Root); err != nil && options.Notify != nil {
			options.Notify(fmt.Sprintf("builds are not being cached: %v", err))
		}
	}
	box, err := sandbox.Open(ctx, p.Root, options)
	if err != nil {
		return nil, err
	}
	h := &Harness{
		box:       box,
		consent:   authorization.Consent,
		grants:    options.Grants,
		files:     newMatcher(p.Files),
		originals: map[string][]byte{},
		added:     map[string]bool{},
	}
	for _, suite := range suites {
		driver, err := h.prepare(ctx, suite)
		if err != nil {
			h.Unready = append(h.Unready, fmt.Errorf("%s: %w", suite.Name(), err))
			continue
		}
		h.Drivers = append(h.Drivers, driver)
	}
	if len(h.Drivers) == 0 || ctx.Err() != nil {
		return nil, errors.Join(ctx.Err(), errors.Join(h.Unready...), h.Close())
	}
	if err := box.Remember(h.isKeptBetweenRuns); err != nil {
		return nil, errors.Join(err, h.Close())
	}
	return h, nil
}

func (h *Harness) prepare(ctx context.Context, suite Suite) (*Driver, error) {
	setup := sdk.Setup{
		Suite:    suite.Suite,
		Root:     filepath.ToSlash(h.box.Root()),
		Original: filepath.ToSlash(h.box.Original()),
		System:   runtime.GOOS,
		Scratch:  path.Join(filepath.ToSlash(h.box.Scratch()), fmt.Sprint(h.prepared)),
		Cache:    filepath.ToSlash(h.box.Cache()),
	}
	h.prepared++
	// Writing a file is what makes a folder.
	if err := h.box.Write(path.Join(setup.Scratch, ".keep"), nil); err != nil {
		return nil, err
	}
	session, err := suite.spare.start(ctx, suite.runner)
	if err != nil {
		return nil, err
	}
	d := &Driver{Suite: suite, harness: h, session: session, changed: map[string]bool{}, misses: map[string]bool{}}
	d.machine = machine{
		box:       h.box,
		folder:    suite.Folder,
		view:      sandbox.View{SeesAll: true},
		processes: map[int]*sandbox.Process{},
	}
	done, err := d.do(ctx, sdk.Job{Op: sdk.OpPrepare, Setup: setup})
	d.machine.stopAll()
	if err == nil && len(done.Needs.Missing) > 0 {
		err = MissingError(done.Needs.Missing)
	}
	if err != nil {
		session.Close()
		return nil, err
	}
	d.machine.view = sandbox.View{Show: done.Needs.Show, Env: done.Needs.Env}
	d.Shortcut = done.Needs.Shortcut
	d.own = done.Needs.Own
	d.buildsElsewhere = done.Needs.BuildsElsewhere
	return d, nil
}

// MissingError names the tools that a suite needs, with the commands that install them.
type MissingError []sdk.Missing

func (missing MissingError) Error() string {
	var sentences []string
	for _, m := range missing {
		sentences = append(sentences, fmt.Sprintf("%s is missing: install it with `%s`", m.Tool, m.Install))
	}
	return strings.Join(sentences, "; ")
}

// Sandbox names the isolation that the tests get.
func (h *Harness) Sandbox() sandbox.Kind { return h.box.Kind() }

// Isolation says in a sentence what that keeps from them.
func (h *Harness) Isolation() string { return h.box.Describe() }

// Original gives a file as it was when the project was copied.
func (h *Harness) Original(file string) ([]byte, error) {
	if content, edited := h.originals[file]; edited {
		return content, nil
	}
	return h.box.Read(file)
}

// Plant makes these contents the originals of their files, as if the project had held them, and undoes all edits.
// It gives the contents that they replace.
func (h *Harness) Plant(contents map[string][]byte) (replaced map[string][]byte, err error) {
	err = h.Edit(contents)
	replaced = h.originals
	h.originals = map[string][]byte{}
	return replaced, err
}

// MayEdit reports whether the user has agreed to edited code being run in this sandbox.
func (h *Harness) MayEdit() bool { return h.Sandbox() != sandbox.None || h.consent.editWithoutSandbox }

// Edit gives these files of the copy these contents, and puts every other file back as it was.
func (h *Harness) Edit(contents map[string][]byte) error {
	if len(contents) > 0 && !h.MayEdit() {
		return ErrNoEdits
	}
	for file, original := range h.originals {
		if _, stays := contents[file]; !stays {
			if err := h.write(file, original); err != nil {
				return err
			}
			delete(h.originals, file)
			if h.added[file] {
				delete(h.added, file)
				if err := h.box.Remove(file); err != nil {
					return err
				}
			}
		}
	}
	for file, content := range contents {
		original, err := h.Original(file)
		if errors.Is(err, fs.ErrNotExist) {
			h.added[file] = true
		} else if err != nil {
			return err
		}
		h.originals[file] = original
		if err := h.write(file, content); err != nil {
			return err
		}
	}
	return nil
}

func (h *Harness) write(file string, content []byte) error {
	h.markChanged(file)
	return h.box.Write(file, content)
}

func (h *Harness) markChanged(file string) {
	for _, d := range h.Drivers {
		d.changed[file] = true
	}
}

// Close ends every process, and removes the copy.
func (h *Harness) Close() error {
	for _, d := range h.Drivers {
		d.session.Close()
	}
	return h.box.Close()
}
