package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/term"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/project"
	"bugmap/app/internal/sandbox"
	"bugmap/app/internal/testrun"
)

// home is the folder of what the user has decided: settings, trust and the undo journal.
func home() (string, error) {
	config, err := os.UserConfigDir()
	return filepath.Join(config, "bugmap"), err
}

// ask puts a question to whoever is at the terminal. With nobody there, it is not asked, and the answer is no.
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

// openRig copies a project for its tests, once the user consents.
func (t *testFlags) openRig(ctx context.Context, target testrun.Target, options *diagnose.Options) (*testrun.Rig, error) {
	box, err := t.consent(ctx, target, options)
	if err != nil {
		return nil, err
	}
	return t.copyProject(ctx, target, box)
}

// consent asks all that the user must agree to. Without a sandbox, it may take the edits out of options.
func (t *testFlags) consent(ctx context.Context, target testrun.Target, options *diagnose.Options) (sandbox.Options, error) {
	box := t.sandboxOptions()
	if err := t.ensureTrust(ctx, target); err != nil {
		return box, err
	}
	if box.Kind == "" {
		var why []string
		if box.Kind, why = sandbox.Best(ctx); len(why) > 0 {
			t.console.notice(fmt.Sprintf("the sandbox is %s: %s", box.Kind, strings.Join(why, "; ")))
		}
		if box.Kind == sandbox.None && (options.Order != diagnose.NoEdits || t.rewrites) {
			if yes, _ := t.console.ask(ctx, "There is no sandbox, and edited code can do what the tests never would, such as delete the wrong file.\nRun edits all the same?"); !yes {
				options.Order = diagnose.Forbidden
				t.console.notice("no edits are run, as there is no sandbox: --sandbox none allows them")
			}
		}
	}
	return box, nil
}

func (t *testFlags) copyProject(ctx context.Context, target testrun.Target, box sandbox.Options) (*testrun.Rig, error) {
	t.console.progress("Copying the project and finding its tools", 0, 0)
	return testrun.Open(ctx, target.Project, target.Suites, box)
}

// allowSets makes sure that the user knows what a run of a bug set's tests does.
func (t *testFlags) allowSets(ctx context.Context) error {
	if kind, _ := sandbox.Best(ctx); !t.trust || kind == sandbox.None && *t.sandbox == "auto" {
		return errors.New("this runs the code of the sets, and edits of it: add --trust, and --sandbox none if this machine has no sandbox")
	}
	return nil
}

func (t *testFlags) ensureTrust(ctx context.Context, target testrun.Target) error {
	if t.trust {
		return nil
	}
	folder, err := home()
	if err != nil {
		return fmt.Errorf("%w: add --trust", err)
	}
	trust := project.Trust{Home: folder}
	if trusted, err := trust.Has(target.Root); trusted || err != nil {
		return err
	}
	question := "This runs the code of " + target.Root + ", on a copy:"
	for _, suite := range target.Suites {
		question += fmt.Sprintf("\n  %s: %s", suite.Name(), strings.Join(suite.Command, " "))
	}
	yes, asked := t.console.ask(ctx, question+"\nDo you trust this project, now and from now on?")
	switch {
	case yes:
		return trust.Set(target.Root, true)
	case asked:
		return fmt.Errorf("%s is not trusted, so nothing was run", target.Root)
	}
	return fmt.Errorf("running the tests of %s runs its code: if you trust it, add --trust", target.Root)
}
