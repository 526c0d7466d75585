package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"bugmap/app/internal/engine"
	"bugmap/model"
)

// addEngineFlags adds the flags of every command that runs a model.
func addEngineFlags(command *cobra.Command, console *console, device string) *engine.Options {
	options := &engine.Options{Download: console.download, Notice: console.notice}
	flags := command.Flags()
	flags.StringVar(&options.Model, "model", model.Default, "a hub name (OWNER/NAME[@REVISION]), a folder of safetensors, a GGUF file, or a model in ollama's store")
	flags.BoolVar(&options.Offline, "offline", false, "never use the network")
	flags.StringVar(&options.Device, "device", device, "auto, cpu, vulkan, gl or reference; :INDEX and /TIER may follow, as in vulkan:1/half")
	flags.Var(atLeastZero(&options.Threads, 0), "threads", "how many cores to use (default all)")
	complete(command, "device", "auto", "cpu", "vulkan", "gl", "reference")
	return options
}

func addProbeFlag(command *cobra.Command, options *engine.Options) {
	command.Flags().StringVar(&options.Probe, "probe", "", "a `file` from bugmap train, or none (default the shipped one)")
}

// addReadingFlags adds the probe and the context, and returns the context.
func addReadingFlags(command *cobra.Command, options *engine.Options) *string {
	addProbeFlag(command, options)
	return addChoice(command, "context", "how much the model reads in one pass", "function", "file")
}

func addColourFlag(command *cobra.Command) *string {
	return addChoice(command, "color", "when to use colour; auto means on a terminal, unless NO_COLOR is set", "auto", "always", "never")
}

func complete(command *cobra.Command, flag string, words ...string) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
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

func (c *choice) Set(word string) error {
	if c.value = strings.ToLower(word); !slices.Contains(c.words, c.value) {
		return fmt.Errorf("choose from %s", strings.Join(c.words, ", "))
	}
	return nil
}

// natural is a flag that takes a whole number from 0 up.
type natural int

func atLeastZero(target *int, initial int) *natural {
	*target = initial
	return (*natural)(target)
}

func (n *natural) String() string { return strconv.Itoa(int(*n)) }
func (n *natural) Type() string   { return "N" }

func (n *natural) Set(text string) error {
	value, err := strconv.ParseUint(text, 10, 30)
	if err != nil {
		return errors.New("give a whole number from 0 to a billion")
	}
	*n = natural(value)
	return nil
}
