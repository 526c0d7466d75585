package gotest

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"bugmap/plugins/sdk"
)

const (
	// loadSeconds is for Delve to read the binary, and for that to get through its init functions and TestMain.
	loadSeconds = 120
	// stepSeconds is for Delve to show the values of one step.
	stepSeconds = 2

	lateNote = "The test was ended, as it ran out of time while it was traced."
)

// receiveRecording reads what the script says, until it is done or the test hangs, and then ends Delve.
func receiveRecording(machine sdk.Machine, process int, focus sdk.Focus) (sdk.Recording, error) {
	l := listener{focus: focus, timeout: focus.TestSeconds + loadSeconds}
	state, err := sdk.Received, error(nil)
	for err == nil && state == sdk.Received && !l.isDone {
		var line []byte
		if line, state, err = machine.Receive(process, l.timeout); err == nil && state == sdk.Received {
			err = l.take(string(line))
		}
	}
	ending, stopErr := machine.Stop(process)
	if err = errors.Join(err, stopErr); err != nil || l.isDone {
		return l.recording, err
	}
	problem := summarise(append(l.stray, strings.Split(string(ending.Stderr), "\n")...))
	if ending.Capped != "" {
		problem = "it passed the cap on " + ending.Capped
	}
	switch {
	case state == sdk.Silent:
		l.note(lateNote)
	case len(l.recording.Steps) == 0:
		return l.recording, errors.New("dlv failed: " + problem)
	default:
		l.note("The trace ends early, as dlv failed: " + problem)
	}
	return l.recording, nil
}

// listener builds a recording from the script's lines. Their fields are parted by tabs, which no value holds.
type listener struct {
	focus     sdk.Focus
	recording sdk.Recording
	// timeout is how many seconds of silence mean that the test hangs.
	timeout float64
	// stray is what Delve itself said.
	stray  []string
	isDone bool
}

func (l *listener) note(text string) { l.recording.Notes = append(l.recording.Notes, text) }

func (l *listener) take(line string) error {
	said, isOurs := strings.CutPrefix(line, "bugmap\t")
	if !isOurs {
		if !strings.HasPrefix(line, "Type 'help'") {
			l.stray = append(l.stray, line)
		}
		return nil
	}
	switch fields := strings.Split(said, "\t"); fields[0] {
	case "started":
		l.timeout = l.focus.TestSeconds + stepSeconds
	case "call":
		l.recording.Calls++
	case "step":
		return l.takeStep(fields[1:])
	case "cut":
		l.recording.Cut = true
	case "slow":
		l.note("The rest of the call was not traced, as dlv took too long to read its values.")
	case "ambiguous":
		return errors.New("another function literal starts on its line, and dlv cannot tell them apart")
	case "late":
		l.note(lateNote)
		l.isDone = true
	case "uncounted":
		l.note(
			fmt.Sprintf("The test makes more than %d calls, and the later ones were not counted.", l.recording.Calls),
		)
		l.isDone = true
	case "ended":
		l.isDone = true
	}
	return nil
}

// takeStep takes a depth, an event, a line and a value, and then names and values in turn.
func (l *listener) takeStep(fields []string) error {
	if len(fields) < 4 || len(fields)%2 != 0 {
		return fmt.Errorf("dlv gave a step that cannot be read: %q", fields)
	}
	depth, depthErr := strconv.Atoi(fields[0])
	line, lineErr := strconv.Atoi(fields[2])
	step := sdk.Step{
		Depth: depth,
		Event: sdk.Event(fields[1]),
		Line:  line,
		Value: clipped(fields[3], l.focus.ValueLength),
	}
	for i := 4; i < len(fields); i += 2 {
		step.Variables = append(
			step.Variables,
			sdk.Variable{Name: fields[i], Value: clipped(fields[i+1], l.focus.ValueLength)},
		)
	}
	l.recording.Steps = append(l.recording.Steps, step)
	return errors.Join(depthErr, lineErr)
}

// clipped keeps both ends of a value that has too many characters.
func clipped(value string, length int) string {
	letters := []rune(value)
	if len(letters) <= length || length < 1 {
		return value
	}
	return string(letters[:length/2]) + "…" + string(letters[len(letters)-(length-1)/2:])
}
