package cli

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"bugmap/app/internal/core"
)

// addEngineFlags adds the flags of every command that runs a model.
func addEngineFlags(command *cobra.Command, console *console, device string) *core.EngineOptions {
	options := &core.EngineOptions{Download: console.download}
	flags := command.Flags()
	flags.StringVar(
		&options.Model,
		"model",
		core.DefaultModel,
		"a hub name (OWNER/NAME[@REVISION]), a folder of safetensors, a GGUF file, or a model in ollama's store",
	)
	flags.BoolVar(&options.Offline, "offline", false, "never use the network")
	flags.StringVar(
		&options.Device,
		"device",
		device,
		"auto, cpu, vulkan, gl or reference; :INDEX and /TIER may follow, as in vulkan:1/half",
	)
	flags.Var(atLeastZero(&options.Threads, 0), "threads", "how many cores to use (default all)")
	complete(command, "device", "auto", "cpu", "vulkan", "gl", "reference")
	return options
}

func addProbeFlag(command *cobra.Command, options *core.EngineOptions) {
	const usage = "a `file` from bugmap train, portable or none (default the shipped one if it fits, else portable)"
	command.Flags().StringVar(&options.Probe, "probe", "", usage)
}

// addReadingFlags adds the probe and the context, and returns the context.
func addReadingFlags(command *cobra.Command, options *core.EngineOptions) *string {
	addProbeFlag(command, options)
	return addChoice(command, "context", "how much the model reads in one pass", core.ContextChoices...)
}

func addHistoryFlag(command *cobra.Command) *bool {
	return command.Flags().Bool("no-history", false, "take no evidence from past commits")
}

func addColourFlag(command *cobra.Command) *string {
	return addChoice(
		command,
		"color",
		"when to use colour; auto means on a terminal, unless NO_COLOR is set",
		"auto",
		"always",
		"never",
	)
}

func complete(command *cobra.Command, flag string, words ...string) {
	cobra.CheckErr(
		command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)),
	)
}

// addChoice adds a flag that takes one of a few words, the first by default.
func addChoice(command *cobra.Command, name, usage string, words ...string) *string {
	c := &choice{value: words[0], words: words}
	command.Flags().Var(c, name, usage)
	complete(command, name, words...)
	return &c.value
}

type choice struct {
	value string
	words []string
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.words, "|") }

func (c *choice) Set(word string) (err error) {
	c.value, err = core.ParseChoice[string](word, c.words)
	return err
}

// countFlag is a flag that takes a whole number from 0 up.
type countFlag int

func atLeastZero(target *int, initial int) *countFlag {
	*target = initial
	return (*countFlag)(target)
}

func (n *countFlag) String() string { return strconv.Itoa(int(*n)) }
func (n *countFlag) Type() string   { return "N" }

func (n *countFlag) Set(text string) error {
	value, err := core.ParseCount(text)
	*n = countFlag(value)
	return err
}

// onceValue refuses a second value, which would take the place of the first without a word.
type onceValue struct {
	pflag.Value
	isSet bool
}

func (v *onceValue) Set(text string) error {
	if v.isSet {
		return errors.New("it may be given only once")
	}
	v.isSet = true
	return v.Value.Set(text)
}

func allowOnce(command *cobra.Command, names ...string) {
	for _, name := range names {
		flag := command.Flags().Lookup(name)
		flag.Value = &onceValue{Value: flag.Value}
	}
}
