package findings

import (
	"context"
	"fmt"

	"bugmap/app/internal/scan"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// changedIn tells which lines of a file lie in changed functions.
func (a *Audit) changedIn(ctx context.Context, file *File) func(line int) bool {
	if a.changes == nil {
		return func(int) bool { return true }
	}
	regions := file.structure().regions
	touched := map[int]bool{}
	regionsIn := func(text *source.File) []int { return regionsOf(text, outlineOf(ctx, a.Plugins, text, a.Notice)) }
	for _, line := range a.changes.linesOf(file.File, regionsIn) {
		touched[regions[line]] = true
	}
	return func(line int) bool { return touched[regions[line]] }
}

// suppressionsIn gives the valid suppressions, and warns about the others.
func (t Triage) suppressionsIn(f *File) (valid []suppression) {
	if t.Workspace.Disregard || !maySuppress(f.File) {
		return nil
	}
	for _, s := range suppressionsOf(f.File, f.structure().outline) {
		if s.Reason == "" || s.Target == 0 {
			const advice = "bugmap:ignore needs a reason after it, and code beside or just below it"
			t.Notice(fmt.Sprintf("%s:%d suppresses nothing: %s", f.Path, s.Line, advice))
			continue
		}
		valid = append(valid, s)
	}
	return valid
}

// suppressionOf gives the reason for which a finding is suppressed, or "". A comment in a function or just above it
// stands for the whole function, with those inside it, as adding it can make another line the hottest.
func (f *File) suppressionOf(unit score.Unit) (reason string) {
	for _, s := range f.suppressions() {
		region := f.structure().regions[s.Target]
		isInFunction := region >= 0 && f.functionHolds(region, unit.Line.Line)
		isOnLines := region < 0 && s.Target >= unit.Line.Line && s.Target <= unit.EndLine
		if isInFunction || isOnLines {
			reason = s.Reason
		}
	}
	return reason
}

func (f *File) functionHolds(index, line int) bool {
	s := f.structure()
	owner := s.regions[line]
	return owner >= 0 && s.outline.Functions[index].Holds(s.outline.Functions[owner].Span)
}

// outlineOf is nil if no plugin can give one.
func outlineOf(ctx context.Context, host *plugins.Host, file *source.File, notice func(string)) *sdk.Outline {
	plugin := host.ForFile(file.Path)
	if plugin == nil {
		return nil
	}
	outline, err := plugin.Outline(ctx, []byte(file.Text))
	if err != nil {
		notice(
			fmt.Sprintf(
				"the functions of %s are not known, so its decisions, suppressions and changes are matched by line: %v",
				file.Path,
				err,
			),
		)
		return nil
	}
	return outline
}

// regionsOf gives each line the index of its function. Each run of lines between functions has a negative number of its
// own.
func regionsOf(file *source.File, outline *sdk.Outline) []int {
	if outline == nil {
		outline = &sdk.Outline{}
	}
	regions := scan.Owners(file, outline)
	for line := 1; line < len(regions); line++ {
		if regions[line] < 0 && regions[line-1] < 0 {
			regions[line] = regions[line-1]
		} else if regions[line] < 0 {
			regions[line] = -line
		}
	}
	return regions
}
