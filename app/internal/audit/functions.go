package audit

import (
	"context"
	"fmt"

	"bugmap/app/internal/evidence"
	"bugmap/app/internal/locate"
	"bugmap/app/internal/project"
	"bugmap/app/internal/source"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// examine gives the reason for which each finding of a file is suppressed, or "", and tells which lie in changed code.
func (a *Audit) examine(ctx context.Context, file *scannedFile) (reasons []string, isChanged func(evidence.Unit) bool) {
	reasons = make([]string, len(file.findings))
	if !a.Workspace.Disregard && !a.OfFailure {
		reasons = Suppressed(ctx, a.Plugins, file.File, file.findings, a.Notice)
	}
	if a.changes == nil {
		return reasons, func(evidence.Unit) bool { return true }
	}
	parts, touched := partsOf(file.File, outlineOf(ctx, a.Plugins, file.File, a.Notice)), map[int]bool{}
	for _, line := range a.changes.linesOf(file.File) {
		touched[parts[line]] = true
	}
	return reasons, func(unit evidence.Unit) bool { return touched[parts[unit.Line.Line]] }
}

// Suppressed gives the reason for which each finding of a file is suppressed, or "". A comment in a function or just
// above it stands for the whole function, as adding it can make another line the hottest.
func Suppressed(ctx context.Context, host *plugins.Host, file *source.File, findings []evidence.Unit, notice func(string)) []string {
	reasons := make([]string, len(findings))
	if !project.MaySuppress(file) {
		return reasons
	}
	outline := outlineOf(ctx, host, file, notice)
	parts := partsOf(file, outline)
	for _, s := range project.Suppressions(file, outline) {
		if s.Reason == "" || s.Target == 0 {
			notice(fmt.Sprintf("%s:%d suppresses nothing: bugmap:ignore needs a reason after it, and code beside or just below it", file.Path, s.Line))
			continue
		}
		for i, f := range findings {
			if part := parts[s.Target]; part >= 0 && part == parts[f.Line.Line] || part < 0 && s.Target >= f.Line.Line && s.Target <= f.EndLine {
				reasons[i] = s.Reason
			}
		}
	}
	return reasons
}

// outlineOf is nil if no plugin can give one.
func outlineOf(ctx context.Context, host *plugins.Host, file *source.File, notice func(string)) *sdk.Outline {
	plugin := host.ForFile(file.Path)
	if plugin == nil {
		return nil
	}
	outline, err := plugin.Outline(ctx, []byte(file.Text))
	if err != nil {
		notice(fmt.Sprintf("the functions of %s are not known, so its suppressions and changes go by lines: %v", file.Path, err))
		return nil
	}
	return outline
}

// partsOf gives each line the index of its function. Each run of lines between functions has a negative number of its own.
func partsOf(file *source.File, outline *sdk.Outline) []int {
	if outline == nil {
		outline = &sdk.Outline{}
	}
	parts := locate.Owners(file, outline)
	for line := 1; line < len(parts); line++ {
		if parts[line] < 0 && parts[line-1] < 0 {
			parts[line] = parts[line-1]
		} else if parts[line] < 0 {
			parts[line] = -line
		}
	}
	return parts
}
