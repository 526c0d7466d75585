package scan

import (
	"context"
	"slices"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/app/internal/store/cache"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// openFile is a file on its way through a scan. One stage holds it at a time.
type openFile struct {
	*job
	file *source.File
	// outliner is nil for a language that no plugin knows.
	outliner, aggregator *plugins.Plugin
	outline              *sdk.Outline
	entry                report.File
	// degraded means that something failed on the way, so the result must not be cached.
	degraded bool

	windows      []window
	windowTokens [][]score.Token // each placed in its window's text
	tokens       []score.Token   // all of those, placed in the file
	cachedTokens int
	// missing are for the model to read now, and unread are left for a later round.
	missing, unread []missingWindow
	// found are the likely slips in its windows.
	found []*score.Slip
}

// missingWindow is one that the model has yet to read.
type missingWindow struct {
	index int
	input engine.Input
	text  cache.Key
}

// read opens a job's file, or records the job as skipped and returns nil.
func (s *scan) read(j *job) *openFile {
	file, skip := j.location.Read()
	if file == nil {
		s.skip(j, skip)
		return nil
	}
	return s.open(j, file)
}

func (s *scan) open(j *job, file *source.File) *openFile {
	if j.slips == nil || j.slipsHash != file.Hash { // a file may be saved between two rounds
		j.slips = map[int][]*score.Slip{}
		j.slipsHash = file.Hash
	}
	if j.isNew == nil {
		j.isNew = map[cache.Key]bool{}
		j.read = map[cache.Key][]score.Token{}
	}
	outliner := s.Plugins.ForFile(file.Path)
	return &openFile{job: j, file: file, outliner: outliner, aggregator: s.Plugins.ForReduction(s.Reduction, outliner)}
}

// prepare outlines a file, takes the windows that the cache has, and tokenises the others.
func (s *scan) prepare(ctx context.Context, f *openFile) error {
	if err := s.outline(ctx, f); err != nil {
		return err
	}
	f.windows = cutFile(s.engine, f.file, f.outline, s.Context)
	if s.Wanted != nil {
		f.windows = slices.DeleteFunc(f.windows, func(w window) bool { return !w.holdsAny(f.file, s.Wanted) })
	}
	f.windowTokens = make([][]score.Token, len(f.windows))
	description := describe(f.file, f.outline)
	for i, w := range f.windows {
		described, _ := description.window(w)
		if s.probe == nil {
			described.Lines = nil
		}
		text := keyOfText(described)
		tokens, found := s.loadWindow(f, text)
		switch {
		case found:
			f.windowTokens[i] = tokens
			if !f.isNew[text] {
				f.cachedTokens += len(tokens)
			}
		case f.toRead == nil || f.toRead[i]:
			f.missing = append(f.missing, missingWindow{i, s.engine.Prepare(described), text})
			f.isNew[text] = true
		default:
			f.unread = append(f.unread, missingWindow{i, s.engine.Prepare(described), text})
		}
	}
	return nil
}

// outline sets a file's outline, or an empty one, and records in its report entry how complete that is.
func (s *scan) outline(ctx context.Context, f *openFile) error {
	const byLines = "it was read as runs of lines, comments included"
	f.outline = &sdk.Outline{}
	f.entry = report.File{Language: "unknown", Outline: report.NoOutline}
	if f.outliner == nil {
		f.entry.Notes = []string{"no plugin knows its language; " + byLines}
		return nil
	}
	f.entry.Language = f.outliner.Manifest().Language
	if f.outliner.ReadsOnlyScripts() {
		defer func() {
			f.entry.Notes = append(f.entry.Notes, "only its scripts are scored, and not its markup or styles")
		}()
	}
	outline, err := f.outliner.Outline(ctx, []byte(f.file.Text))
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		f.entry.Notes = []string{s.pluginFailed(f, err, byLines)}
	case len(outline.Errors) > 0:
		f.outline = outline
		f.entry.Outline = report.PartialOutline
		f.entry.ParseErrorLine = min(f.file.LineAt(outline.Errors[0].Start), f.file.LineCount())
		f.entry.Notes = []string{"part of it did not parse; all is scored, but functions may be missed"}
	default:
		f.outline = outline
		f.entry.Outline = report.FullOutline
	}
	return nil
}
