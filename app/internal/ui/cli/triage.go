package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
)

// shownID is how many digits of a fingerprint name a decision in a list.
const shownID = 8

func newTriage(console *console) *cobra.Command {
	command := asGroup(&cobra.Command{
		Use:   "triage",
		Short: "List, move and delete decisions on findings",
		Long: "Triage works on the decisions about the project around the current folder. It needs no model.\n" +
			"A decision lapses when its line is no longer in its function. " +
			"It is then kept until you move or delete it.",
	})
	command.AddCommand(newTriageList(console), newTriageMove(console), newTriageDelete(console))
	return command
}

// withTriage makes a command call run with the triage of the project that contains the current folder.
func withTriage(command *cobra.Command, console *console, run func(core.Triage, []string) error) *cobra.Command {
	flags := addWorkspaceFlags(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		workspace, err := flags.Around(".")
		if err != nil {
			return err
		}
		if workspace.TriagePath() == "" {
			return core.ErrNowhere
		}
		c, err := openCore(console, core.Options{})
		if err != nil {
			return err
		}
		defer c.Close()
		return run(c.Triage(workspace), args)
	}
	return command
}

// listedDecision is a decision as it is kept, and where its line is now.
type listedDecision struct {
	core.Decision
	Lapsed bool          `json:"lapsed"`
	Now    *report.Place `json:"now,omitempty"`
	Unread string        `json:"unread,omitempty"`
}

func newTriageList(console *console) *cobra.Command {
	command := &cobra.Command{Use: "list", Short: "Show each decision, and where its line is now", Args: cobra.NoArgs}
	onlyLapsed := command.Flags().Bool("lapsed", false, "list only the decisions whose lines are gone")
	format := addChoice(command, "format", "how to write the list", "text", "json")
	return withTriage(command, console, func(triage core.Triage, _ []string) error {
		placed, err := triage.List(command.Context())
		if err != nil {
			return err
		}
		listed := []listedDecision{}
		for _, d := range placed {
			entry := listedDecision{Decision: d.Decision, Lapsed: d.File == nil && d.Unread == "", Unread: d.Unread}
			if d.File != nil {
				entry.Now = &report.Place{Path: d.File.Name, Line: d.Line(), Function: d.Function}
			}
			if entry.Lapsed || !*onlyLapsed {
				listed = append(listed, entry)
			}
		}
		if *format == "json" {
			return json.NewEncoder(command.OutOrStdout()).Encode(map[string]any{"version": 1, "decisions": listed})
		}
		if len(listed) == 0 {
			console.say("no decisions to list in " + triage.Workspace.TriagePath())
		}
		return writeDecisions(command.OutOrStdout(), listed)
	})
}

func writeDecisions(out io.Writer, listed []listedDecision) error {
	var text strings.Builder
	for _, d := range listed {
		place := "lapsed, was in " + strings.TrimSuffix(d.Path+", "+d.Function, ", ")
		if d.Now != nil {
			place = d.Now.String()
		} else if d.Unread != "" {
			place = "in " + d.Path + ", which was not read: " + d.Unread
		}
		heading := fmt.Sprintf("%.*s  %s  %s", shownID, d.Fingerprint, cmp.Or(d.Verdict, "comment"), place)
		fmt.Fprintln(&text, report.Plain(heading))
		if d.Code != "" {
			fmt.Fprintln(&text, "    "+report.Plain(d.Code))
		}
		for line := range strings.Lines(d.Comment) {
			fmt.Fprintln(&text, "    > "+report.Plain(strings.TrimRight(line, "\r\n")))
		}
	}
	_, err := io.WriteString(out, text.String())
	return err
}

func newTriageMove(console *console) *cobra.Command {
	command := &cobra.Command{
		Use:     "move ID FILE:LINE",
		Short:   "Put a decision on another line",
		Example: "  bugmap triage move 5d41402a src/cart.py:42",
		Args:    cobra.ExactArgs(2),
	}
	return withTriage(command, console, func(triage core.Triage, args []string) error {
		keys, err := findDecisions(triage, args[:1])
		if err != nil {
			return err
		}
		colon := strings.LastIndex(args[1], ":")
		line, err := strconv.Atoi(args[1][colon+1:])
		if err != nil || colon < 1 {
			return fmt.Errorf("%q is not FILE:LINE: write it as src/cart.py:42", args[1])
		}
		path, err := filepath.Abs(args[1][:colon])
		if err != nil {
			return err
		}
		name := core.NameIn(triage.Workspace.Root, core.RealPathOf(path))
		if !filepath.IsLocal(name) {
			return fmt.Errorf("%s is outside the project, %s", path, triage.Workspace.Root)
		}
		file, skip := triage.Read(command.Context(), name)
		if file == nil {
			return fmt.Errorf("cannot read %s: %s", name, skip.Note())
		}
		if err := triage.Move(command.Context(), keys[0], file, line); err != nil {
			return err
		}
		console.say(fmt.Sprintf("moved the decision to %s:%d", name, line))
		return nil
	})
}

func newTriageDelete(console *console) *cobra.Command {
	command := &cobra.Command{Use: "delete ID...", Short: "Delete decisions", Args: cobra.MinimumNArgs(1)}
	return withTriage(command, console, func(triage core.Triage, ids []string) error {
		keys, err := findDecisions(triage, ids)
		if err != nil {
			return err
		}
		if err := triage.Delete(keys...); err != nil {
			return err
		}
		console.say("deleted " + strings.Join(ids, ", "))
		return nil
	})
}

// findDecisions looks up fingerprint prefixes. Copies of a function share one, so @PATH may follow it.
func findDecisions(triage core.Triage, ids []string) ([]core.DecisionKey, error) {
	decisions, err := triage.Workspace.Triage()
	if err != nil {
		return nil, err
	}
	var keys []core.DecisionKey
	for _, id := range ids {
		start, path, _ := strings.Cut(id, "@")
		var matches []string
		var key core.DecisionKey
		for _, d := range decisions {
			isNamed := start != "" && strings.HasPrefix(d.Fingerprint, start) && (path == "" || path == d.Path)
			if isNamed && core.KeyOf(d) != key {
				key = core.KeyOf(d)
				matches = append(matches, d.Fingerprint+"@"+d.Path)
			}
		}
		switch {
		case len(matches) == 0:
			return nil, fmt.Errorf("no decision has the ID %q: `bugmap triage list` shows them", id)
		case len(matches) > 1:
			return nil, fmt.Errorf("%q names several decisions: choose from %s", id, strings.Join(matches, ", "))
		case !slices.Contains(keys, key):
			keys = append(keys, key)
		}
	}
	return keys, nil
}
