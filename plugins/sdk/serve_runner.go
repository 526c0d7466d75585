package sdk

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
)

// Runners is a module of runners written in Go, by the names in their manifests.
type Runners map[string]Runner

// Main does the jobs on standard input. It is all that a plugin's main function needs to call.
func (r Runners) Main() {
	if err := r.Serve(os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// Serve does jobs until the input ends. It fails only if the dialogue breaks: other errors go to the host.
func (r Runners) Serve(input io.Reader, output io.Writer) error {
	host := &remote{answers: json.NewDecoder(input), calls: json.NewEncoder(output)}
	for {
		var job Job
		if err := host.answers.Decode(&job); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		done, err := r.do(host, &job)
		if err != nil {
			done = Done{Error: err.Error()}
		}
		if err := host.calls.Encode(Call{Verb: VerbDone, Done: done}); err != nil {
			return err
		}
	}
}

func (r Runners) do(machine Machine, job *Job) (done Done, err error) {
	runner := r[job.Runner]
	tracer, traces := runner.(Tracer)
	comparer, compares := runner.(Comparer)
	switch {
	case job.Contract != Contract:
		err = fmt.Errorf("the job is for contract %d, not %d", job.Contract, Contract)
	case runner == nil:
		err = fmt.Errorf("this module has no runner %q", job.Runner)
	case job.Op == OpDetect:
		done.Suites, err = runner.Detect(machine, job.Project)
	case job.Op == OpFrames:
		done.Frames = runner.Frames(job.Trace)
	case job.Op == OpPrepare:
		done.Needs, err = runner.Prepare(machine, job.Setup)
	case job.Op == OpList:
		done.Tests, err = runner.List(machine)
	case job.Op == OpRun:
		done.Summary, err = runner.Run(machine, job.Plan)
	case job.Op == OpTrace && traces:
		done.Recording, err = tracer.Trace(machine, job.Focus)
	case job.Op == OpCompare && compares:
		done.Inputs, err = comparer.Compare(machine, job.Comparison)
	default:
		err = fmt.Errorf("unknown op %q", job.Op)
	}
	return done, err
}

// remote is the host's [Machine], at the far end of the dialogue. Its methods that give no error may drop one,
// because a broken dialogue fails again when the job ends.
type remote struct {
	calls   *json.Encoder
	answers *json.Decoder
}

func (r *remote) call(call Call) (answer Answer, err error) {
	// Under WASI nothing preempts a goroutine, and a read does not park it. Without this the collector may never run.
	runtime.Gosched()
	if err = r.calls.Encode(call); err == nil {
		err = r.answers.Decode(&answer)
	}
	if answer.Error != "" {
		err = errors.New(answer.Error)
	}
	return answer, err
}

func (r *remote) Read(path string) ([]byte, error) {
	answer, err := r.call(Call{Verb: VerbRead, Name: path})
	return answer.Content, err
}

func (r *remote) Glob(pattern string) ([]string, error) {
	answer, err := r.call(Call{Verb: VerbGlob, Name: pattern})
	return answer.Paths, err
}

func (r *remote) Write(path string, content []byte) error {
	_, err := r.call(Call{Verb: VerbWrite, Name: path, Content: content})
	return err
}

func (r *remote) Remove(path string) error {
	_, err := r.call(Call{Verb: VerbRemove, Name: path})
	return err
}

func (r *remote) Getenv(name string) string {
	answer, _ := r.call(Call{Verb: VerbGetenv, Name: name})
	return answer.Text
}

func (r *remote) Find(program string) string {
	answer, _ := r.call(Call{Verb: VerbFind, Name: program})
	return answer.Text
}

func (r *remote) Run(command Command) (Ending, error) {
	answer, err := r.call(Call{Verb: VerbRun, Command: command})
	return answer.Ending, err
}

func (r *remote) Start(command Command) (int, error) {
	answer, err := r.call(Call{Verb: VerbStart, Command: command})
	return answer.Process, err
}

func (r *remote) Send(process int, content []byte) error {
	_, err := r.call(Call{Verb: VerbSend, Process: process, Content: content})
	return err
}

func (r *remote) Receive(process int, seconds float64) ([]byte, Reception, error) {
	answer, err := r.call(Call{Verb: VerbReceive, Process: process, Seconds: seconds})
	return answer.Content, answer.State, err
}

func (r *remote) Stop(process int) (Ending, error) {
	answer, err := r.call(Call{Verb: VerbStop, Process: process})
	return answer.Ending, err
}

func (r *remote) Report(result Result) { _, _ = r.call(Call{Verb: VerbReport, Result: result}) }
