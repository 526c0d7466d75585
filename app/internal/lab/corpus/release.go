package corpus

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bugmap/app/internal/repair/patch"
	"bugmap/plugins"
)

// releases read the public releases of bug sets. docs/formats.md says what to give each.
var releases = map[string]func(*importer, string) error{
	"defects4j":       filePairs("defects4j", (*importer).addFunction),
	"defects4j-files": filePairs("defects4j", (*importer).addWhole),
	"bugsinpy":        filePairs("bugsinpy", (*importer).addFunction),
	"bugsinpy-files":  filePairs("bugsinpy", (*importer).addWhole),
	"humanevalfix":    (*importer).humanEvalFix,
	"quixbugs":        (*importer).quixBugs,
	"condefects":      (*importer).conDefects,
	"debugbench":      (*importer).debugBench,
	"manysstubs4j":    func(im *importer, file string) error { return im.patches(file, "java") },
	"tssb":            func(im *importer, file string) error { return im.patches(file, "python") },
	"pypibugs":        func(im *importer, file string) error { return im.patches(file, "python") },
}

// Releases names what Import reads.
func Releases() []string { return slices.Sorted(maps.Keys(releases)) }

// Import makes a set from a public release. It also counts the records that it left out, as their fix
// changes no code that can be labelled.
func Import(ctx context.Context, release, path string, host *plugins.Host) (bugs []Bug, leftOut int, err error) {
	read, known := releases[strings.ToLower(release)]
	if !known {
		return nil, 0, fmt.Errorf("there is no release %q: choose from %s", release, strings.Join(Releases(), ", "))
	}
	im := &importer{ctx: ctx, host: host}
	if err := read(im, path); err != nil {
		return nil, 0, fmt.Errorf("reading %s as %s: %w", path, release, err)
	}
	if len(im.bugs) == 0 {
		return nil, 0, fmt.Errorf(
			"%s holds no bugs of %s: `bugmap eval import --help` says what to name",
			path,
			release,
		)
	}
	return im.bugs, im.leftOut, nil
}

// importer lasts for one call of Import.
type importer struct {
	ctx     context.Context
	host    *plugins.Host
	bugs    []Bug
	leftOut int
}

func (im *importer) plugin(language string) (*plugins.Plugin, error) {
	if plugin := im.host.ForFile(FileName(language, im.host)); plugin != nil {
		return plugin, nil
	}
	return nil, errors.New("no plugin has the language " + language)
}

// addFunction adds the most changed function of any of the pairs. It takes the names and the language from identity.
func (im *importer) addFunction(identity Bug, pairs ...pair) error {
	plugin, err := im.plugin(identity.Language)
	if err != nil {
		return err
	}
	best := Bug{}
	most := 0
	for _, p := range pairs {
		hunks, _ := patch.Hunks(p.before, p.after)
		bug, held, err := mostChanged(im.ctx, plugin, p, hunks)
		if err != nil {
			return fmt.Errorf("%s: %w", identity.ID, err)
		}
		if held > most {
			best, most = bug, held
		}
	}
	im.add(identity, best)
	return nil
}

// addWhole adds all of the most changed of the pairs, as a file.
func (im *importer) addWhole(identity Bug, pairs ...pair) error {
	p := slices.MaxFunc(pairs, func(a, b pair) int { return a.changed() - b.changed() })
	plugin, err := im.plugin(identity.Language)
	if err != nil {
		return err
	}
	bug, err := Label(im.ctx, plugin, p.before.Text, p.after.Text)
	if err != nil {
		return fmt.Errorf("%s: %w", identity.ID, err)
	}
	bug.Unit = "file"
	im.add(identity, bug)
	return nil
}

func (im *importer) add(identity, bug Bug) {
	if len(bug.FaultyLines) == 0 {
		im.leftOut++
		return
	}
	bug.ID = identity.ID
	bug.Project = identity.Project
	bug.Group = identity.Group
	bug.Synthetic = identity.Synthetic
	bug.Tested = identity.Tested
	im.bugs = append(im.bugs, bug)
}
