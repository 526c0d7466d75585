package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"bugmap/app/internal/core"
)

// ask asks a yes-or-no question. Without a terminal, it does not ask, and the answer is no.
func (c *console) ask(ctx context.Context, question string) (yes, asked bool) {
	if c.width == 0 || !term.IsTerminal(int(os.Stdin.Fd())) {
		return false, false
	}
	c.say(question)
	fmt.Fprint(c.out, "  [y/N] ")
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		answers <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case answer := <-answers:
		return answer == "y" || answer == "yes", true
	case <-ctx.Done():
		return false, true
	}
}

// authorize asks for the user's consent to run tests and edits.
func (t *testFlags) authorize(ctx context.Context, plan *core.Plan) (core.Authorization, error) {
	if !plan.HasTests() {
		return core.Authorization{}, core.ErrNoTests
	}
	return plan.Authorize(ctx, core.Asking{
		TrustOnce:           t.trust,
		Trust:               func(ctx context.Context) (bool, error) { return t.askTrust(ctx, plan) },
		EditsWithoutSandbox: t.askEdits,
	})
}

func (t *testFlags) askTrust(ctx context.Context, plan *core.Plan) (bool, error) {
	question := "This runs the code of " + plan.Root + ", on a copy:"
	for _, suite := range plan.Suites {
		question += fmt.Sprintf("\n  %s: %s", suite.Name(), strings.Join(suite.Command, " "))
	}
	yes, asked := t.console.ask(ctx, question+"\nDo you trust this project, now and from now on?")
	if !asked {
		return false, fmt.Errorf("running the tests of %s runs its code: if you trust it, add --trust", plan.Root)
	}
	return yes, nil
}

func (t *testFlags) askEdits(ctx context.Context) bool {
	if core.EditOrder(*t.edits) == core.NoEdits && !t.rewrites {
		return false
	}
	yes, _ := t.console.ask(ctx, "There is no sandbox, and edited code can do things that the original never does, "+
		"such as delete the wrong file.\nRun edits anyway?")
	if !yes {
		t.console.notice("no edits are run, as there is no sandbox: --sandbox none allows them")
	}
	return yes
}

// openHarness copies a project for the lab or for teaching. The caller closes the harness.
func (t *testFlags) openHarness(
	ctx context.Context,
	plan *core.Plan,
	authorization core.Authorization,
) (*core.Harness, error) {
	t.console.progress("Copying the project and finding its tools", 0, 0)
	return plan.OpenHarness(ctx, authorization)
}
