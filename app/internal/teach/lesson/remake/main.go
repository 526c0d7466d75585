// Command remake records the stored lessons again. It needs the default model, pytest, Node, Go and Delve.
//
//	go run ./remake EXAMPLES OUTPUT
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"
	"path/filepath"
	"slices"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/engine"
	"bugmap/app/internal/repair"
	"bugmap/app/internal/scan"
	"bugmap/app/internal/store/cache"
	"bugmap/app/internal/teach/lesson"
	"bugmap/app/internal/testrun"
	"bugmap/app/internal/testrun/sandbox"
	"bugmap/model"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// lessonExamples are the examples of the lessons, in their order. The comparison plants its bugs in those in Python.
var lessonExamples = []string{
	"python/invoice",
	"python/ratelimit",
	"javascript/router",
	"go/pager",
	"javascript/league",
	"python/changelog",
}

// example is an item of answers.json.
type example struct {
	Path, Language, File, Fixed, Why string
	Line                             int
}

type recorder struct {
	examples string
	reader   *lesson.Reader
	options  repair.Options
}

func main() {
	plugins.HandOver()
	sandbox.HandOver()
	if len(os.Args) != 3 {
		log.Fatal("usage: remake EXAMPLES OUTPUT")
	}
	if err := remake(context.Background(), os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func say(message string) { log.Print(message) }

func remake(ctx context.Context, examples, output string) error {
	var answers struct{ Examples []example }
	content, err := os.ReadFile(filepath.Join(examples, "answers.json"))
	if err = errors.Join(err, json.Unmarshal(content, &answers)); err != nil {
		return err
	}
	host, err := plugins.Open(plugins.Options{Notify: say})
	if err != nil {
		return err
	}
	defer host.Close()
	store, err := cache.Open()
	if err != nil {
		return err
	}
	eng, err := engine.Open(ctx, engine.Options{Model: model.Default, Device: "cpu", Cache: store, Notice: say})
	if err != nil {
		return err
	}
	defer eng.Close()
	s := recorder{
		examples: examples,
		options: repair.Options{
			Options: diagnose.Options{
				Engine: eng,
				Scan:   scan.Options{Unit: sdk.ByLine, Reduction: sdk.Sum, Plugins: host, Cache: store, Notice: say},
			},
		},
	}
	if s.reader, err = lesson.NewReader(ctx, eng, s.options.Scan); err != nil {
		return err
	}
	course := lesson.Course{
		Title:      "Where is the bug?",
		Reader:     eng.ModelName(),
		Comparison: &lesson.Comparison{Edits: editsPerLine},
	}
	for _, name := range lessonExamples {
		say(name)
		e := answers.Examples[slices.IndexFunc(answers.Examples, func(e example) bool { return e.Path == name })]
		if err := s.record(ctx, e, &course); err != nil {
			return err
		}
	}
	if course.Comparison.Arms, err = s.reader.Compare(ctx, course.Comparison.Bugs); err != nil {
		return err
	}
	encoded, err := json.Marshal(course)
	// A row for each line of source keeps git's diffs readable.
	return errors.Join(
		err,
		os.WriteFile(
			output,
			append(bytes.ReplaceAll(encoded, []byte(`{"number":`), []byte("\n"+`{"number":`)), '\n'),
			0o666,
		),
	)
}

// record works on a copy, or the project would be this whole repository.
func (s *recorder) record(ctx context.Context, e example, course *lesson.Course) (err error) {
	folder, err := os.MkdirTemp("", "bugmap-lesson-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if err := os.CopyFS(folder, os.DirFS(filepath.Join(s.examples, e.Path))); err != nil {
		return err
	}
	target, err := testrun.FindTarget(ctx, s.options.Scan.Plugins, testrun.Request{Here: folder}, say)
	if err != nil {
		return err
	}
	harness, err := testrun.Open(
		ctx,
		target.Project,
		target.Suites,
		testrun.Authorization{Consent: testrun.Trusted(), Options: sandbox.Options{Notify: say}},
	)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, harness.Close()) }()
	subject := lesson.Subject{
		Name:    e.Path,
		Target:  target,
		Harness: harness,
		Path:    e.File,
		Answer:  &lesson.Answer{Line: e.Line, Fixed: e.Fixed, Why: e.Why},
	}
	recorded, err := lesson.Record(ctx, s.reader, subject, s.options)
	if err != nil {
		return err
	}
	course.Cases = append(course.Cases, *recorded)
	if e.Language != "python" {
		return nil
	}
	planted, err := s.plant(ctx, harness, e)
	course.Comparison.Bugs = append(course.Comparison.Bugs, planted...)
	return err
}
