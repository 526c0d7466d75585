package lsp

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/dustin/go-humanize"

	"bugmap/app/internal/core"
	"bugmap/app/internal/source"
)

// document is a file that is open in the editor. It is under the server's lock.
type document struct {
	uri uri
	// path has no links in its folders.
	path    string
	version int
	buffer  *source.Buffer
	// saved is the text when it was opened or last saved.
	saved *source.File

	// ranking is the model's, of some saved text. It is nil until there is one.
	ranking     *ranking
	stopReading context.CancelFunc
	// guesses are the unchecked repairs of the buffer, by the line that they were requested for.
	guesses map[int][]core.Patch
}

func (d *document) setText(version int, text string) {
	d.version = version
	d.buffer = source.NewBuffer(d.path, text)
	d.guesses = map[int][]core.Patch{}
}

func (s *Server) open(ctx context.Context, p documentParams) {
	path := p.TextDocument.URI.path()
	if path == "" {
		s.editor.log(string(p.TextDocument.URI) + " is not scored: it is not a file on this machine")
		return
	}
	if former := s.documents[p.TextDocument.URI]; former != nil {
		former.stopReading()
	}
	s.dropOutdatedRun()
	d := &document{uri: p.TextDocument.URI, path: core.RealPathOf(path), stopReading: func() {}}
	d.setText(p.TextDocument.Version, p.TextDocument.Text)
	d.saved = d.buffer.File
	s.documents[d.uri] = d
	if s.run.hasSuspectsIn(d.path) {
		s.editor.send(
			publishDiagnostics,
			published{URI: uriOf(d.path), Diagnostics: []diagnostic{}},
		) // the editor may spell it another way
		s.publish(d)
	}
	s.read(ctx, d)
}

func (s *Server) change(ctx context.Context, d *document, p documentParams) {
	if len(p.ContentChanges) == 0 {
		return
	}
	d.setText(p.TextDocument.Version, p.ContentChanges[len(p.ContentChanges)-1].Text)
	// An editor tells of a file that another program wrote as a change, and never as a save.
	if d.buffer.Text != d.saved.Text && s.placeOf(d.path).isOnDisk(d.buffer.File) {
		s.save(ctx, d)
	}
	s.publish(d)
}

func (s *Server) save(ctx context.Context, d *document) {
	if s.run != nil && d.buffer.Text != d.saved.Text && isInside(s.run.root, d.path) {
		s.showRun(nil)
	}
	d.saved = d.buffer.File
	s.read(ctx, d)
}

func (s *Server) close(d *document) {
	d.stopReading()
	delete(s.documents, d.uri)
	s.editor.send(publishDiagnostics, published{URI: d.uri, Diagnostics: []diagnostic{}})
	if s.run.hasSuspectsIn(d.path) {
		s.publishPath(d.path)
	}
}

// readAll follows a change of files or folders outside the editor.
func (s *Server) readAll(ctx context.Context) {
	s.dropOutdatedRun()
	for _, d := range s.documents {
		s.read(ctx, d)
	}
}

// read scores a document's saved text, in place of any reading of it that is under way.
func (s *Server) read(ctx context.Context, d *document) {
	d.stopReading()
	j := s.editor.startJob(ctx)
	at := s.placeOf(d.path)
	file := d.saved
	d.stopReading = j.cancel
	s.work.Go(func() {
		defer j.end()
		ranked, err := s.rank(j, at, file)
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if j.ctx.Err() == nil {
			s.explain(at, err)
			d.ranking = ranked
			s.publish(d)
		}
	})
}

func (s *Server) rank(j *job, at place, file *source.File) (*ranking, error) {
	if len(file.Text) > source.SizeLimit {
		return nil, fmt.Errorf("%s is over the limit of %d MiB", at.name, source.SizeLimit>>20)
	}
	rules, err := s.rulesAt(at)
	if err != nil {
		return nil, err
	}
	defer rules.project.Close()
	if _, err := s.core.OpenEngine(j.ctx, j.downloading); err != nil {
		return nil, err
	}
	inspection, err := rules.project.Inspect(j.ctx, core.InspectRequest{
		Location: source.Location{Path: at.name, Text: file.Text}, Name: at.name,
		Progress: func(done, total int64) { j.progress("Reading "+at.name, done, total) },
	})
	if err != nil {
		return nil, err
	}
	for _, note := range inspection.Scored.Notes {
		s.editor.log(at.name + ": " + note)
	}
	return rankingByModel(inspection, s.applyRules(j.ctx, rules, inspection)), nil
}

func (j *job) downloading(file string, done, total int64) {
	j.progress(fmt.Sprintf("Downloading %s (%s)", file, humanize.Bytes(uint64(total))), done, total)
}

// explain says why a file has no hints. If a scan would skip it too, that goes only to the editor's log.
func (s *Server) explain(at place, err error) {
	switch _, skipped := errors.AsType[core.Skipped](err); {
	case skipped:
		s.editor.log(err.Error())
	case errors.Is(err, core.ErrOffline):
		s.Notify(
			fmt.Sprintf(
				"there are no hints: %v: run `bugmap models pull` or `bugmap models import`, and save again",
				err,
			),
		)
	case err != nil:
		s.Notify(fmt.Sprintf("there are no hints in %s: %v", filepath.Base(at.root), err))
	}
}
