package cargo

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"bugmap/plugins/sdk"
)

// compileSeconds is what rustdoc gets besides a test's own time, since it compiles each example as it runs it.
const compileSeconds = 30

// docTest is an example in a doc comment.
type docTest struct {
	// name is rustdoc's, and ends in a line's number. The id does not, as an edit may move that line.
	name, id string
}

func (d docTest) test() test { return test{Test: sdk.Test{ID: d.id}, name: d.name} }

var docLine = regexp.MustCompile(`[ -]*\(line (\d+)\)$`)

func (r *Runner) listDocs(filters []string) ([]string, error) {
	args := r.asked.test(slices.Concat([]string{"--doc", "--", "--list"}, r.asked.harness, filters)...)
	ending, err := r.machine.Run(sdk.Command{Args: args, Seconds: buildSeconds})
	if err == nil && ending.Code != 0 && !strings.Contains(string(ending.Stderr), "no library targets") {
		r.broken = whyBroken(ending)
	}
	return parseListing(string(ending.Stdout)), err
}

func (r *Runner) allDocs() ([]docTest, error) {
	if r.docs != nil || r.broken != "" {
		return r.docs, nil
	}
	names, err := r.listDocs(nil)
	// The examples of one item are numbered in the order of their lines, where a shorter number is a lesser one.
	slices.SortFunc(names, func(a, b string) int {
		return strings.Compare(fmt.Sprintf("%4d%s", len(a), a), fmt.Sprintf("%4d%s", len(b), b))
	})
	r.docs = []docTest{}
	examples := map[string]int{}
	for _, name := range names {
		item := docLine.ReplaceAllString(name, "")
		examples[item]++
		r.docs = append(r.docs, docTest{name, fmt.Sprintf("%s (example %d)", item, examples[item])})
	}
	slices.SortFunc(r.docs, func(a, b docTest) int { return strings.Compare(a.id, b.id) })
	return r.docs, err
}

func (r *Runner) findDocs(filters []string) (tests []test, err error) {
	docs, err := r.allDocs()
	var wanted []string
	if err == nil && filters != nil && len(docs) > 0 {
		wanted, err = r.listDocs(filters)
	}
	for _, d := range docs {
		if filters == nil || slices.Contains(wanted, d.name) {
			tests = append(tests, d.test())
		}
	}
	return tests, err
}

// docCommand cannot give names whole, as rustdoc splits its arguments at spaces. It selects by their last words, and
// skips by other words what else has those.
func (r *Runner) docCommand(tests []test, withCoverage bool) sdk.Command {
	var names, ends []string
	for _, t := range tests {
		names = append(names, t.name)
		ends = append(ends, t.name[strings.LastIndex(t.name, " ")+1:])
	}
	wanted := strings.Join(names, "\n")
	filters := slices.Clone(ends)
	for _, other := range r.docs {
		words := strings.Fields(other.name)
		own := slices.IndexFunc(words, func(word string) bool { return !strings.Contains(wanted, word) })
		if own >= 0 && slices.ContainsFunc(ends, func(end string) bool { return strings.Contains(other.name, end) }) {
			filters = append(filters, "--skip", words[own])
		}
	}
	command := sdk.Command{Seconds: compileSeconds}
	flags := []string{"--doc", "--no-fail-fast"}
	if withCoverage {
		flags, command.Env = r.coverDocs(flags)
	}
	command.Args = r.asked.test(slices.Concat(flags, []string{"--"}, r.asked.harness, filters)...)
	return command
}
