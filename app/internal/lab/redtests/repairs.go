package redtests

import (
	"context"
	"fmt"
	"io"
	"slices"

	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/repair"
)

// Repairs is what fix would have shown for a bug.
type Repairs struct {
	Edits int
	// Passing are the patches that pass all tests, in their order.
	Passing []Patch
}

// Patch is one that passes all tests.
type Patch struct {
	repair.Patch
	// IsReal means that it differs from the real fix only in comments and white space.
	IsReal bool
}

func (r *Runner) propose(ctx context.Context, session *repair.Session, f *fix) (*Repairs, error) {
	const mostPatches = 3
	proposal, err := session.Propose(ctx, repair.Request{Most: mostPatches})
	if err != nil {
		return nil, err
	}
	repairs := &Repairs{Edits: proposal.Tests.Edits}
	for _, found := range proposal.Patches {
		if found.Verdict != repair.PassesAll {
			continue
		}
		isSame, err := corpus.SameCode(
			ctx,
			r.Core.Plugins().ForFile(found.Path),
			string(found.After),
			f.fixed[found.Path],
		)
		if err != nil {
			return nil, err
		}
		repairs.Passing = append(repairs.Passing, Patch{found, isSame && len(f.fixed) == 1})
	}
	return repairs, nil
}

// WriteRepairs writes the first patch of each bug, so that those which differ from the real fix can be read, and then
// the counts.
func WriteRepairs(w io.Writer, store Store, projects []Project) error {
	var bugs, passing, applied, firstIsReal, anyIsReal int
	err := store.Each(projects, func(_ Project, bug *Bug) {
		if bug.Repairs == nil {
			return
		}
		bugs++
		patches := bug.Repairs.Passing
		if len(patches) == 0 {
			return
		}
		passing++
		first := patches[0]
		if first.Warning == "" {
			applied++
		}
		if first.IsReal {
			firstIsReal++
		}
		if slices.ContainsFunc(patches, func(p Patch) bool { return p.IsReal }) {
			anyIsReal++
		}
		fmt.Fprintf(w, "%s: %s, run %d of %d, real %t, warning %q\n%s\n",
			bug.ID(), first.Kind, first.Run, bug.Repairs.Edits, first.IsReal, first.Warning, first.ChangedLines())
	})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(
		w,
		"Of %d bugs, a patch passes for %d, and --apply would take it for %d. The real fix is first for %d, "+
			"and among the patches for %d.\n",
		bugs,
		passing,
		applied,
		firstIsReal,
		anyIsReal,
	)
	return err
}
