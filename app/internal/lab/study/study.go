package study

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/lab/evaluate/tested"
	"bugmap/app/internal/repair"
	"bugmap/app/internal/testrun"
	"bugmap/app/internal/writer"
)

// Study adds one writer's attempts to a log.
type Study struct {
	Log    *Log
	Writer writer.Writer
	// Family is the writer's line of models. A win must hold in two. The default is guessed from its name.
	Family string
	// Case has the localizer's options. Its TestTimeout is only for the run that sets each task's own.
	Case    repair.Options
	Sandbox testrun.Authorization
	// Say is told of each task as it ends, and Progress of the tasks done.
	Say      func(message string)
	Progress func(stage string, done, total int64)

	model  string
	stages *tested.Stages
}

var letters = regexp.MustCompile(`[a-z]{2,}`)

// familyOf guesses a model's family from the first word of its name: that of Qwen/Qwen2.5-Coder is qwen.
func familyOf(name string) string {
	name = strings.ToLower(name)
	return cmp.Or(letters.FindString(path.Base(strings.ReplaceAll(name, `\`, "/"))), name)
}

// Run does what the log lacks for these records. It may be killed at any time.
func (s *Study) Run(ctx context.Context, bugs []corpus.Bug) (err error) {
	if err := tested.CheckIDs(bugs); err != nil {
		return err
	}
	if s.model, err = s.Writer.Model(ctx); err != nil {
		return err
	}
	s.Family = cmp.Or(strings.ToLower(s.Family), familyOf(s.model))
	if s.stages, err = tested.NewStages(s.Case.Scan.Plugins, s.Sandbox, s.Case.Scan.Notice); err != nil {
		return err
	}
	defer func() { err = s.stages.End(err) }()
	for i, bug := range bugs {
		s.Progress("Studying", int64(i), int64(len(bugs)))
		if err := s.complete(ctx, bug); err != nil {
			return cmp.Or(ctx.Err(), fmt.Errorf("%s: %w", bug.ID, err))
		}
	}
	return nil
}

func hashOf(value any) string {
	encoded, _ := json.Marshal(value) // strings always encode
	return fmt.Sprintf("%x", sha256.Sum256(encoded))
}

// seedOf depends on nothing that went before, so a resumed study draws what a whole one would. Servers take 31 bits.
func (s *Study) seedOf(id string, arm Arm, number int) uint64 {
	sum := sha256.Sum256(fmt.Append(nil, s.Log.design.Seed, "\n", id, "\n", arm, "\n", number))
	return uint64(binary.BigEndian.Uint32(sum[:]) >> 1)
}

func (s *Study) complete(ctx context.Context, bug corpus.Bug) (err error) {
	key := Key{s.model, bug.ID}
	hash := hashOf([]string{bug.Prefix, bug.Buggy, bug.Suffix, bug.Tests, bug.ExampleTests, bug.Spec})
	task, hasSpans := s.Log.tasks[key]
	switch {
	case !hasSpans:
		task = Task{Key: key, Family: s.Family, Hash: hash}
	case task.Hash != hash:
		return errors.New("the log has another record by that id")
	case s.Log.isDone(task):
		return nil
	}
	p, err := s.prepare(ctx, &task, &bug)
	if p != nil {
		defer func() { err = errors.Join(err, p.Harness.Close()) }()
	}
	if !hasSpans {
		if err == nil && p != nil {
			err = s.chooseSpans(ctx, &task, bug, p)
		}
		err = s.record(ctx, &task, err)
	}
	if err != nil || task.LeftOut != "" {
		return err
	}
	if p.functions()[task.Function] == nil || max(task.Suspect.Last, task.Placebo.Last) > task.Function.Last {
		return errors.New("the lines in the log are not those of one of its functions")
	}
	var tally []string
	for _, arm := range arms {
		if err := s.attempt(ctx, p, key, arm, p.question(task, arm, bug.SpecBesideCode())); err != nil {
			return err
		}
		tally = append(tally, fmt.Sprint(arm, " ", count(s.Log.attempts[key][arm], Passed)))
	}
	s.Say(fmt.Sprintf("%s: of %d attempts, these pass: %s", bug.ID, s.Log.design.Attempts, strings.Join(tally, ", ")))
	return nil
}

// prepare lays out the record's program, or puts one of the writer's own in its place. With none, the task is left out.
func (s *Study) prepare(ctx context.Context, task *Task, bug *corpus.Bug) (p *program, err error) {
	if bug.Tests == "" {
		return nil, errors.New("the record has no tests")
	}
	if s.Log.design.Candidates > 0 {
		bug.Buggy, err = s.failingCandidate(ctx, task.Key, *bug)
		if bug.Buggy == "" {
			task.LeftOut = NoCandidate
			return nil, err
		}
	}
	p, isValid, err := s.open(ctx, *bug)
	if err == nil && !isValid {
		err = errors.New("the tests do not build, or do not pass with the fix")
	}
	return p, err
}

// open gives a program to close, unless it is nil, whatever the error.
func (s *Study) open(ctx context.Context, bug corpus.Bug) (p *program, isValid bool, err error) {
	staged, err := s.stages.Open(ctx, bug)
	if err != nil {
		return nil, false, err
	}
	p, err = readProgram(ctx, staged, bug.Buggy, s.Case.Scan.Plugins)
	if err == nil {
		isValid, err = p.time(ctx, s.Case.TestTimeout.Seconds())
	}
	return p, isValid, err
}

// record logs a task. An error of the task's own leaves it out, and any other is returned.
func (s *Study) record(ctx context.Context, task *Task, err error) error {
	if ctx.Err() != nil || tested.LacksTool(err) || errors.As(err, new(writerFailure)) {
		return cmp.Or(ctx.Err(), err)
	}
	if err != nil {
		task.LeftOut = CannotRun
		task.Detail = fmt.Sprintf("%.300s", err)
	}
	if task.LeftOut != "" {
		s.Say(strings.TrimSuffix(fmt.Sprintf("%s is left out, as %s: %s", task.ID, task.LeftOut, task.Detail), ": "))
	}
	return s.Log.add(entry{Task: task})
}

// attempt makes the attempts that an arm lacks, and logs each as soon as it is judged.
func (s *Study) attempt(ctx context.Context, p *program, key Key, arm Arm, q repair.Question) error {
	for next := len(s.Log.attempts[key][arm]); next < s.Log.design.Attempts; {
		request := q.Request()
		for number := next; number < min(next+repair.SamplesAtOnce, s.Log.design.Attempts); number++ {
			request.Seeds = append(request.Seeds, s.seedOf(key.ID, arm, number))
		}
		replies, err := s.Writer.Write(ctx, request)
		if err != nil {
			return fmt.Errorf("the writer failed: %w", err)
		}
		for _, reply := range replies {
			a := Attempt{Key: key, Arm: arm, Number: next, Tokens: reply.Tokens, Code: reply.Code()}
			if err := cmp.Or(p.testAttempt(ctx, q, reply, &a), ctx.Err()); err != nil {
				return err
			}
			if err := s.Log.add(entry{Attempt: &a}); err != nil {
				return err
			}
			next++
		}
	}
	return nil
}

func (p *program) testAttempt(ctx context.Context, q repair.Question, reply writer.Reply, a *Attempt) (err error) {
	draft, usable := q.DraftOf(ctx, reply)
	switch {
	case reply.CutOff:
		a.Outcome = CutOff
	case !usable:
		a.Outcome = Unparsed
	case !q.Changes(draft):
		a.Outcome, a.Program = NoOp, hashOf(draft.Code())[:16]
	default:
		a.Outcome, a.Program = Failed, hashOf(draft.Code())[:16]
		if _, known := p.passes[a.Program]; !known {
			p.passes[a.Program], err = p.try(ctx, draft.Text)
		}
		if p.passes[a.Program] {
			a.Outcome = Passed
		}
	}
	return err
}
