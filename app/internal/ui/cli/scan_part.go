package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"bugmap/app/internal/core"
)

// partFlags limit a scan to what has changed, or to a shard.
type partFlags struct {
	diff   string
	staged bool
	shard  shardFlag
}

type shardFlag struct{ core.Shard }

func (s *shardFlag) Type() string { return "I/N" }

func (s *shardFlag) String() string {
	if s.Count == 0 {
		return ""
	}
	return s.Shard.String()
}

func (s *shardFlag) Set(text string) (err error) {
	s.Shard, err = core.ParseShard(text)
	return err
}

func addPartFlags(command *cobra.Command) *partFlags {
	p, flags := &partFlags{}, command.Flags()
	flags.StringVar(
		&p.diff,
		"diff",
		"",
		"rank only the functions that changed, committed or not, since HEAD diverged from this `revision`",
	)
	flags.BoolVar(
		&p.staged,
		"staged",
		false,
		"rank only the functions that the next commit would change, as they are staged",
	)
	flags.Var(&p.shard, "shard", "score one of N parts of the files, into an --output FILE.jsonl for bugmap merge")
	return p
}

var (
	// reportingFlags choose and format findings, so with shards they belong to merge.
	reportingFlags = []string{"top", "around", "min-score", "only", "fail-on", "write-baseline", "format"}
	// neutralFlags cannot change a score, or are recorded in a shard in another way.
	neutralFlags = []string{
		"shard",
		"output",
		"color",
		"device",
		"threads",
		"offline",
		"no-cache",
		"model",
		"probe",
		"diff",
		"state",
		"budget",
	}
)

// check rejects flags that cannot be combined.
func (p *partFlags) check(command *cobra.Command, outputs *reportFlags, hasFailure bool) error {
	flags := command.Flags()
	refuse := func(with, why string, names ...string) error {
		if i := slices.IndexFunc(names, flags.Changed); i >= 0 {
			return fmt.Errorf("--%s cannot be used with %s: %s", names[i], with, why)
		}
		return nil
	}
	switch {
	case hasFailure:
		err := refuse(
			"tests or other symptoms",
			"it is for an audit",
			"diff",
			"staged",
			"shard",
			"only",
			"fail-on",
			"write-baseline",
		)
		if err != nil {
			return err
		}
	case flags.Changed("diff") && p.diff == "":
		return errors.New("--diff needs a revision, and got an empty one")
	case p.staged:
		err := refuse("--staged", "that reads only the next commit's changes", "diff", "shard", "write-baseline")
		if err != nil {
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

// scoringFlags lists the given flags that can change a score. All shards of a scan must share them.
func scoringFlags(command *cobra.Command) []string {
	flags := []string{}
	command.Flags().Visit(func(flag *pflag.Flag) {
		if !slices.Contains(neutralFlags, flag.Name) && flag.Value.String() != flag.DefValue {
			flags = append(flags, "--"+flag.Name+"="+flag.Value.String())
		}
	})
	return flags
}

// scanShard writes one part of a scan. A shard with no files is not an error.
func (s *scanCommand) scanShard(command *cobra.Command, a *core.Audit, options core.ScanOptions) error {
	ctx := command.Context()
	shard, err := a.ScanShard(ctx, s.parts.shard.Shard, scoringFlags(command), options)
	if err != nil {
		return err
	}
	result := shard.Report
	result.Notices = append(result.Notices, s.console.notices...)
	file := s.audit.outputs.files[0]
	if err := replaceFile(file, shard.Write); err != nil {
		return err
	}
	s.console.say(fmt.Sprintf("wrote shard %s, with %d of the files, to %s", &s.parts.shard, len(result.Files), file))
	if !result.Complete {
		return cmp.Or[error](
			ctx.Err(),
			incompleteError{errors.New("the shard is incomplete: some of its files were not read")},
		)
	}
	return nil
}
