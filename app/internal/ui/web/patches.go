package web

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
)

// Patch is one of the alternative fixes of a run.
type Patch struct {
	ID      int              `json:"id"`
	Path    string           `json:"path"`
	Line    int              `json:"line"`
	Kind    string           `json:"kind"`
	Verdict core.PatchLabel  `json:"verdict"`
	Check   *core.PatchCheck `json:"check"`
	State   PatchState       `json:"state"`
	// Origin is revert, edit or writer. Warning says how it may pass by doing less, or is empty.
	Origin  string `json:"origin"`
	Warning string `json:"warning"`
	// Likelihood says how likely it is to be the fix, or is empty.
	Likelihood string `json:"likelihood"`
	// Recommended means that it passes all tests, has no warning, and is not likely to be lucky.
	Recommended bool `json:"recommended"`
	// Example and Alike say what it does beyond the tests, or are empty.
	Example string `json:"example"`
	Alike   string `json:"alike"`
	// Unexplained says what still fails with it, and is set aside. It may be empty.
	Unexplained string `json:"unexplained"`
}

// PatchState says whether a patch can be applied to its file as that is now.
type PatchState string

const (
	patchReady   PatchState = "ready"
	patchApplied PatchState = "applied"
	patchStale   PatchState = "stale" // the file is neither as the patch found it nor as it would leave it
)

// Sides holds something of a patch's file without the patch and with it.
type Sides[T any] struct {
	Before T `json:"before"`
	After  T `json:"after"`
}

type foundPatch struct {
	core.Patch
	id        int
	afterHash string
}

// propose looks for patches, with the writer of the settings if that opens.
func (run *testRun) propose(ctx context.Context, diagnosis *core.Diagnosis) error {
	request := core.FixRequest{Most: mostPatches, Found: run.addPatch}
	request.Strategy = locked(run.app, func() core.Strategy { return run.status.Request.Options.Strategy })
	writer, err := run.app.openWriter(ctx, run.progress)
	if err == nil {
		defer writer.Close()
		request.Writer = writer
	} else if !errors.Is(err, errNoWriter) {
		request.Notes = []string{fmt.Sprintf("The writer could not be opened: %v.", err)}
	}
	run.progress("Looking for a fix", 0, 0)
	_, err = diagnosis.Fix(ctx, request)
	return err
}

func (run *testRun) addPatch(found core.Patch) {
	afterHash := source.New(found.Path, found.After).Hash
	run.app.change(func() { run.patches = append(run.patches, &foundPatch{found, run.app.revision, afterHash}) })
	run.project.compareWithDisk()
}

func (run *testRun) shownPatches() []Patch {
	patches := []Patch{}
	for _, found := range run.patches {
		state := patchStale
		if hash, known := run.hashes[found.Path]; !known || hash == found.Hash {
			state = patchReady
		} else if hash == found.afterHash {
			state = patchApplied
		}
		stillFails := func(id string) bool { return found.Check == nil || slices.Contains(found.Check.Unrelated, id) }
		patches = append(patches, Patch{
			ID: found.id, Path: run.shown(found.Path), Line: found.Line, Kind: found.Kind, Origin: string(found.Origin),
			Verdict: found.Verdict, Check: found.Check, State: state,
			Warning: found.Warning, Likelihood: found.Likelihood(), Recommended: found.IsRecommended(),
			Example: found.Example.String(), Alike: found.Alike.String(),
			Unexplained: report.Plain(run.tests.Unexplained(stillFails)),
		})
	}
	return patches
}

// patchWith is the only way to a change of the user's source, so a page can write nothing but what a search found.
func (a *App) patchWith(id int) (*testRun, *foundPatch, error) {
	run, err := a.latestRun()
	if err != nil {
		return nil, nil, err
	}
	for _, found := range locked(a, func() []*foundPatch { return run.patches }) {
		if found.id == id {
			return run, found, nil
		}
	}
	return nil, nil, errors.New("that patch is not among those of the latest run")
}

// Preview gives a patch's texts at once, while their heat may have to wait for the reader.
func (a *App) Preview(_ context.Context, id int) (texts Sides[string], err error) {
	_, found, err := a.patchWith(id)
	if err != nil {
		return texts, err
	}
	return Sides[string]{source.New(found.Path, found.Before).Text, source.New(found.Path, found.After).Text}, nil
}

// InspectPatch scores both texts by the model alone.
func (a *App) InspectPatch(ctx context.Context, id int) (lines Sides[[]ScoredLine], err error) {
	_, found, err := a.patchWith(id)
	if err != nil {
		return lines, err
	}
	linesOf := func(content []byte) ([]ScoredLine, error) {
		heatmap, err := a.inspectText(ctx, source.Location{Path: found.Path, Text: string(content)}, "")
		if err != nil {
			return nil, err
		}
		return heatmap.Lines, nil
	}
	lines.Before, err = linesOf(found.Before)
	if err == nil {
		lines.After, err = linesOf(found.After)
	}
	return lines, err
}

// Apply changes a patch's file, unless that has changed already, and returns the revision that shows it.
func (a *App) Apply(_ context.Context, id int) (revision int, err error) {
	run, found, err := a.patchWith(id)
	if err != nil {
		return 0, err
	}
	return run.project.rewrite(func() error { return a.core.Apply(run.plan.Root, found.Patch) })
}

// Undo takes back the latest patch of the project, even one that `bugmap fix` applied.
func (a *App) Undo(context.Context, struct{}) (revision int, err error) {
	return a.changeJournal(func(root string) error {
		_, err := a.core.Undo(root)
		return err
	})
}

// KeepChanges gives up the undo of the latest patch, and leaves its file as it is.
func (a *App) KeepChanges(context.Context, struct{}) error {
	_, err := a.changeJournal(a.core.ForgetUndo)
	return err
}

// changeJournal gives change the root of the project whose patches can be undone.
func (a *App) changeJournal(change func(root string) error) (revision int, err error) {
	p, err := a.current()
	if err != nil {
		return 0, err
	}
	tested := locked(a, func() *core.Target { return p.tested })
	if tested == nil {
		return 0, core.ErrNothingToUndo
	}
	return p.rewrite(func() error { return change(tested.Root) })
}

func (p *openProject) rewrite(write func() error) (revision int, err error) {
	p.onDisk.Lock()
	err = write()
	p.onDisk.Unlock()
	p.compareWithDisk()
	p.markStale()
	return locked(p.app, p.app.cursor).Revision, err
}
