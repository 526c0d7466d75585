package findings

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"bugmap/app/internal/project"
	"bugmap/app/internal/source"
)

// unapplied is the triage of another project that has decisions on files of this scan.
type unapplied struct {
	workspace project.Workspace
	// mayHaveBug is true if one of those decisions confirms a bug, or if they cannot be read.
	mayHaveBug bool
}

// findUnapplied tells the user of the decisions on scanned files that are kept in another project, and so do not apply.
func (a *Audit) findUnapplied() (found []unapplied) {
	isScanned := map[string]bool{}
	for path := range a.files {
		isScanned[a.realPaths[path]] = true
	}
	for _, other := range a.Workspace.OthersOver(slices.Collect(maps.Keys(isScanned))) {
		decisions, err := other.Triage()
		if err != nil {
			a.Notice(err.Error())
			found = append(found, unapplied{other, true})
			continue
		}
		decisions = slices.DeleteFunc(decisions, func(d project.Decision) bool {
			return !isScanned[filepath.Join(other.Root, d.Path)]
		})
		if len(decisions) == 0 {
			continue
		}
		a.Notice(fmt.Sprintf("the decisions in %s are another project's, and do not apply here: scan %s to use them",
			other.TriagePath(), other.Root))
		isBug := func(d project.Decision) bool { return d.Verdict == project.Bug }
		found = append(found, unapplied{other, slices.ContainsFunc(decisions, isBug)})
	}
	return found
}

// UncheckedBugs says, for each place, why a concluded scan cannot tell if a confirmed bug is still there.
func (a *Audit) UncheckedBugs(skipped []source.Skip) (reasons []string) {
	for _, skip := range skipped {
		name := project.NameIn(a.Workspace.Root, a.realPathOf(skip.Path))
		isBugThere := func(d project.Decision) bool { return d.Path == name && d.Verdict == project.Bug }
		if skip.Reason != source.Empty && slices.ContainsFunc(a.decisions, isBugThere) {
			reasons = append(reasons, "a confirmed bug may still be in "+skip.Path+
				", which the scan skipped: mend the cause of that, or delete the decision")
		}
	}
	for _, d := range a.placement.Decisions {
		if d.MayBeHidden && d.Verdict == project.Bug {
			reasons = append(reasons, "a confirmed bug may still be in "+d.Path+
				", a part of which did not parse: mend its syntax, or delete the decision")
		}
	}
	for _, other := range a.unapplied {
		if other.mayHaveBug {
			reasons = append(reasons, "a confirmed bug may still be in the project "+other.workspace.Root+
				", which has its own decisions: scan that folder by itself")
		}
	}
	return reasons
}
