package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"bugmap/app/internal/audit"
	"bugmap/app/internal/project"
	"bugmap/app/internal/report"
)

// partFlags limit a scan to what has changed, or to a shard.
type partFlags struct {
	diff   string
	staged bool
	shard  shardFlag
}

type shardFlag struct{ audit.Shard }

func (s *shardFlag) Type() string { return "I/N" }

func (s *shardFlag) String() string {
	if s.Count == 0 {
		return ""
	}
	return s.Shard.String()
}

func (s *shardFlag) Set(text string) (err error) {
	s.Shard, err = audit.ParseShard(text)
	return err
}

func addPartFlags(command *cobra.Command) *partFlags {
	p, flags := &partFlags{}, command.Flags()
	flags.StringVar(&p.diff, "diff", "", "rank only the functions that changed, committed or not, since HEAD parted from this `revision`")
	flags.BoolVar(&p.staged, "staged", false, "rank only the functions that the next commit would change, as they are staged")
	flags.Var(&p.shard, "shard", "score one of N parts of the files, into an --output FILE.jsonl for bugmap merge")
	return p
}

// The flags that only the run which reports can use, and those that cannot change a score or that a shard records anyway.
var (
	reportingFlags = []string{"top", "around", "min-score", "only", "fail-on", "write-baseline", "format"}
	neutralFlags   = []string{"shard", "output", "color", "device", "threads", "offline", "no-cache", "model", "probe", "diff", "state", "budget"}
)

// check refuses the flags that do not go together.
func (p *partFlags) check(command *cobra.Command, outputs *reportFlags, ofFailure bool) error {
	flags := command.Flags()
	refuse := func(with, why string, names ...string) error {
		if i := slices.IndexFunc(names, flags.Changed); i >= 0 {
			return fmt.Errorf("--%s does not go with %s: %s", names[i], with, why)
		}
		return nil
	}
	switch {
	case ofFailure:
		if err := refuse("tests or a trace", "it is for an audit", "diff", "staged", "shard", "only", "fail-on", "write-baseline"); err != nil {
			return err
		}
	case flags.Changed("diff") && p.diff == "":
		return errors.New("--diff needs a revision, and got an empty one")
	case p.staged:
		if err := refuse("--staged", "that reads only the next commit's changes", "diff", "shard", "write-baseline"); err != nil {
			return err
		}
	case p.diff != "" && flags.Changed("write-baseline"):
		return refuse("--diff", "a baseline needs whole files", "write-baseline")
	}
	if p.shard.Count == 0 {
		return outputs.check()
	}
	if err := refuse("--shard", "give it to `bugmap merge`", reportingFlags...); err != nil {
		return err
	}
	if len(outputs.files) != 1 || !strings.EqualFold(filepath.Ext(outputs.files[0]), ".jsonl") {
		return errors.New("--shard needs one --output FILE.jsonl; `bugmap merge` makes the reports")
	}
	return checkWritable(outputs.files[0])
}

// list gives the files of the whole scan, and limits the audit to the changes among them.
func (p *partFlags) list(ctx context.Context, a *audit.Audit, paths []string) (project.Listing, error) {
	listing, err := a.List(ctx, paths)
	switch {
	case err != nil:
	case p.staged:
		err = a.LimitToStaged(ctx, &listing)
	case p.diff != "":
		err = a.LimitToChanges(ctx, listing, p.diff)
	}
	return listing, err
}

// part describes a shard. It is made before the scan, while the files are as the scan will find them.
func (p *partFlags) part(command *cobra.Command, paths []string, listing project.Listing) audit.Part {
	part := audit.Part{Shard: p.shard.Shard, Paths: paths, Flags: []string{}, Tree: audit.TreeHash(command.Context(), listing)}
	command.Flags().Visit(func(flag *pflag.Flag) {
		if !slices.Contains(neutralFlags, flag.Name) && flag.Value.String() != flag.DefValue {
			part.Flags = append(part.Flags, "--"+flag.Name+"="+flag.Value.String())
		}
	})
	return part
}

// keepShard is the end of a shard's scan. One that holds no file is fine, as another may.
func (s *scanCommand) keepShard(ctx context.Context, a *audit.Audit, part audit.Part, result *report.Report) error {
	result.Notices = append(result.Notices, s.console.notices...)
	file := s.audit.outputs.files[0]
	if err := replaceFile(file, func(w io.Writer) error { return a.WriteShard(w, part, result) }); err != nil {
		return err
	}
	s.console.say(fmt.Sprintf("wrote shard %s, with %d of the files, to %s", part.Shard, len(result.Files), file))
	if !result.Complete {
		return cmp.Or[error](ctx.Err(), incomplete{errors.New("the shard is incomplete: some of its files were not read")})
	}
	return nil
}
