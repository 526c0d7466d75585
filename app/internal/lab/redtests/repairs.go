package redtests

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"strings"

	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/repair"
)

// Repairs is what fix would have shown for a bug.
type Repairs struct {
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
	repairs := &Repairs{}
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

// ID is the same for the same change of the same file.
func (p Patch) ID() string { return fmt.Sprintf("%.4x", sha256.Sum256([]byte(p.Diff))) }

// RightPatches has the IDs of the patches that were read, and found to do what the real fix does.
type RightPatches map[string]bool

// ReadRightPatches reads a file whose lines have an ID and its bug, or a comment after #.
func ReadRightPatches(path string) (RightPatches, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	right := RightPatches{}
	for line := range strings.Lines(string(text)) {
		if id, _, _ := strings.Cut(strings.TrimSpace(line), " "); id != "#" {
			right[id] = true
		}
	}
	return right, nil
}

func (right RightPatches) has(p Patch) bool { return p.IsReal || right[p.ID()] }

// WriteRepairs writes the patches of each bug, so that those which differ from the real fix can be read, and then the
// counts of the first ones. Their chances are by today's weights.
func WriteRepairs(w io.Writer, store Store, projects []Project, right RightPatches) error {
	var bugs, passing, areReal, areRight, applied, appliedRightly int
	err := store.Each(projects, func(_ Project, bug *Bug) {
		if bug.Repairs == nil {
			return
		}
		bugs++
		for i := range bug.Repairs.Passing {
			p := &bug.Repairs.Passing[i]
			if p.Features != nil {
				p.Estimate(p.Features)
			}
			fmt.Fprintf(w, "%s %s #%d: %s, real %t, right %t, %s, warning %q\n%s\n",
				p.ID(), bug.ID(), i+1, p.Kind, p.IsReal, right.has(*p), p.Likelihood(), p.Warning, p.ChangedLines())
		}
		if len(bug.Repairs.Passing) == 0 {
			return
		}
		first := bug.Repairs.Passing[0]
		passing++
		areReal += oneIf(first.IsReal)
		areRight += oneIf(right.has(first))
		applied += oneIf(first.IsRecommended())
		appliedRightly += oneIf(first.IsRecommended() && right.has(first))
	})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "Of %d bugs, a patch passes for %d. The first is the real fix for %d, and right for %d. "+
		"--apply would take %d, of which %d are right.\n", bugs, passing, areReal, areRight, applied, appliedRightly)
	return err
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
