package gpu

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"bugmap/internal/child"
)

// silenceLimit is far longer than a slow driver takes to compile and check one tier.
const silenceLimit = 3 * time.Minute

// tryInChild has a child process take every step that the parent is about to. After a crash it starts another, which
// leaves that step out.
func (g *guard) tryInChild(ctx context.Context, asked request) error {
	asked.Failures = g.failures
	for canStartChild.Load() {
		t := &trial{guard: g}
		err := t.run(ctx, asked)
		if err == nil || ctx.Err() != nil {
			return ctx.Err()
		}
		step := t.culprit()
		if known := g.failures[step]; step == "" || known.IsFault {
			return fmt.Errorf("the process that checks GPUs failed: %w", err)
		}
		why := "its driver crashed"
		if t.hasHung {
			why = "its driver stopped responding"
		}
		g.failures[step] = failure{why, true}
		// The search of an API knows no driver's version, so its crash would be remembered past an update.
		if strings.Contains(step, "/") && !t.hasHung {
			g.memory.Remember(crashKey(step), []byte(why))
		}
	}
	return nil
}

// trial is one child process.
type trial struct {
	*guard
	// open has the steps that it is in, the innermost last, and latest is the last that it began.
	open    []string
	latest  string
	hasHung bool
}

// culprit is the step that the child was in. Between steps it only closes devices, so their whole API is blamed.
func (t *trial) culprit() string {
	if len(t.open) > 0 {
		return t.open[len(t.open)-1]
	}
	api, _, _ := strings.Cut(t.latest, "/")
	return api
}

func (t *trial) run(ctx context.Context, asked request) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	ctx, kill := context.WithCancel(ctx)
	defer kill()
	command := exec.CommandContext(ctx, self, childFlag)
	command.ExtraFiles = child.Only()
	input, inputErr := command.StdinPipe()
	output, outputErr := command.StdoutPipe()
	if err := errors.Join(inputErr, outputErr); err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	watchdog := time.AfterFunc(silenceLimit, kill)
	t.serve(asked, input, output, func() { watchdog.Reset(silenceLimit) })
	err = command.Wait()
	t.hasHung = !watchdog.Stop()
	return err
}

// serve answers the child until it ends. A write fails only if it has, which its exit status then tells.
func (t *trial) serve(asked request, input io.Writer, output io.Reader, heard func()) {
	answers := json.NewEncoder(input)
	_ = answers.Encode(asked)
	lines := bufio.NewReader(output)
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		var m message
		text, isMessage := bytes.CutPrefix(line, []byte(messageMark))
		if !isMessage || json.Unmarshal(text, &m) != nil {
			continue
		}
		heard()
		switch m.Kind {
		case beginMessage:
			t.open = append(t.open, m.Key)
			t.latest = m.Key
		case endMessage:
			t.open = t.open[:max(slices.Index(t.open, m.Key), 0)]
			if m.Failure != nil {
				t.failures[m.Key] = *m.Failure
			}
		case recallMessage:
			_ = answers.Encode(t.memory.Recall(m.Key))
		case rememberMessage:
			t.memory.Remember(m.Key, m.Value)
		}
	}
}
