package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/shlex"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const referenceHead = `# Commands

Generated from the program's own help: ` + "`go test ./app/internal/ui/cli -run Reference -update`" + `.

Results go to standard output, and progress and messages to standard error. The exit code is 0 when done, 1 when the answer
is no, 2 on a failure, and 3 when the result is incomplete.
`

func TestTheCommandReferenceIsCurrent(t *testing.T) {
	page := referenceHead
	eachCommand(newRoot(newConsole(t.Output())), func(command *cobra.Command) {
		if !command.HasParent() || command.HasSubCommands() {
			return
		}
		page += fmt.Sprintf(
			"\n## %s\n\n```\n%s\n```\n\n%s\n",
			command.CommandPath(),
			command.UseLine(),
			cmp.Or(command.Long, command.Short+"."),
		)
		if command.HasFlags() {
			page += "\n| Flag | Default | Meaning |\n|---|---|---|\n"
		}
		command.Flags().VisitAll(func(f *pflag.Flag) {
			takes, usage := pflag.UnquoteUsage(f)
			name, initial := strings.TrimSpace("--"+f.Name+" "+takes), "`"+f.DefValue+"`"
			if f.Shorthand != "" {
				name = "-" + f.Shorthand + ", " + name
			}
			if slices.Contains([]string{"", "0", "0s", "false", "[]"}, f.DefValue) {
				initial = ""
			}
			bars := strings.NewReplacer("|", `\|`)
			page += fmt.Sprintf("| `%s` | %s | %s |\n", bars.Replace(name), initial, bars.Replace(usage))
		})
	})
	path := filepath.Join(repository, "docs/commands.md")
	if *update {
		writeAll(t, map[string]string{path: page})
	} else if readText(t, path) != page {
		t.Error("docs/commands.md is out of date: run this test with -update")
	}
}

func manual() []string {
	return append(must(filepath.Glob(filepath.Join(repository, "docs/*.md"))), filepath.Join(repository, "README.md"))
}

var (
	shellBlock    = regexp.MustCompile("(?s)```sh\n(.*?)```")
	bugmapCommand = regexp.MustCompile(`(?m)(?:^|&& |exec )(?:bugmap|go run \.) ([^#|&\n]*)`)
	inlineCommand = regexp.MustCompile("`bugmap ([^`\n]*)`")
)

func TestTheManualsCommandsParse(t *testing.T) {
	checked := 0
	for _, name := range manual() {
		text := readText(t, name)
		commands := inlineCommand.FindAllStringSubmatch(text, -1)
		for _, block := range shellBlock.FindAllStringSubmatch(text, -1) {
			commands = append(
				commands,
				bugmapCommand.FindAllStringSubmatch(strings.ReplaceAll(block[1], "\\\n", ""), -1)...)
		}
		for _, written := range commands {
			root := newRoot(newConsole(t.Output()))
			root.InitDefaultCompletionCmd()
			root.InitDefaultVersionFlag()
			command, rest, err := root.Find(must(shlex.Split(written[1])))
			if command.InitDefaultHelpFlag(); err == nil {
				err = command.ParseFlags(rest)
			}
			// In prose, a flag may be named without its value.
			isOnlyNamed := written[0][0] == '`' && strings.Contains(fmt.Sprint(err), "needs an argument")
			if checked++; err != nil && !isOnlyNamed {
				t.Errorf("%s: %s: %v", filepath.Base(name), written[0], err)
			}
		}
	}
	if checked < 100 {
		t.Errorf("only %d commands were found", checked)
	}
}

var (
	link       = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.+)$`)
	unanchored = regexp.MustCompile(`[^\w -]`)
)

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	for _, name := range manual() {
		for _, found := range link.FindAllStringSubmatch(readText(t, name), -1) {
			target := filepath.Join(filepath.Dir(name), cmp.Or(found[1], filepath.Base(name)))
			_, err := os.Stat(target)
			if err != nil ||
				found[2] != "" &&
					!slices.ContainsFunc(heading.FindAllStringSubmatch(readText(t, target), -1), func(h []string) bool {
						return strings.ReplaceAll(
							unanchored.ReplaceAllString(strings.ToLower(h[1]), ""),
							" ",
							"-",
						) == found[2]
					}) {
				t.Errorf("%s links to %s", filepath.Base(name), found[0])
			}
		}
	}
}

func TestThePackagesHaveTheProgramsVersion(t *testing.T) {
	if !strings.Contains(readText(t, repository, "wails.json"), fmt.Sprintf(`"productVersion": %q`, version)) {
		t.Errorf("wails.json does not have the version %s", version)
	}
}
