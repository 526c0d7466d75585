package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"bugmap/model/internal/hub"
	"bugmap/model/internal/ollama"
	"bugmap/model/internal/transformer"
)

// Default is the reader that bugmap is measured on. The name alone means one pinned revision.
const Default = "HuggingFaceTB/SmolLM2-135M-Instruct"

const defaultCommit = "12fd25f77366fa6b3b4b768ec3050bf629380bac"

var defaultFiles = []hub.File{
	{
		Repo:   Default,
		Commit: defaultCommit,
		Name:   configFile,
		Size:   861,
		Hash:   "36293b6099200eb8aeb55ae2c01bca2ba46d80d0",
	},
	{
		Repo:   Default,
		Commit: defaultCommit,
		Name:   tokenizerFile,
		Size:   2104556,
		Hash:   "f922b1797f0c88e71addc8393787831f2477a4bd",
	},
	{
		Repo:   Default,
		Commit: defaultCommit,
		Name:   weightsFile,
		Size:   269060552,
		Hash:   "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c",
	},
}

// ErrOffline means that a model would have to be downloaded, and that is not allowed.
var ErrOffline = hub.ErrOffline

// Options say how a model may be fetched.
type Options struct {
	// Offline forbids the network, as HF_HUB_OFFLINE does.
	Offline bool
	// Progress, if set, is called as each file arrives.
	Progress func(file string, done, total int64)
	// Notice, if set, is told of each retry, and of a token that the hub refused.
	Notice func(message string)
}

var hubName = regexp.MustCompile(`^(\w[\w.-]*/\w[\w.-]*)(?:@(\w[\w.-]*))?$`)

// place is where a model is: a folder of safetensors, or a GGUF file, whose hash may be known.
type place struct{ folder, file, hash string }

// locate finds a model. The default's name never means a local path, nor does one in ollama's store, or a scanned
// project could plant a model under it.
func locate(ctx context.Context, name string, options Options) (p place, err error) {
	if strings.EqualFold(name, Default) {
		p.folder = bundledFolder()
		if p.folder == "" {
			p.folder, err = fetchFolder(ctx, Default, "", options)
		}
		return p, err
	}
	if stored, found := ollama.Find(name); found {
		return place{file: stored.Path, hash: stored.Hash}, stored.Err
	}
	if info, err := os.Stat(name); err == nil {
		path, err := filepath.Abs(name)
		if info.IsDir() {
			return place{folder: path}, err
		}
		return place{file: path, hash: hub.HashOf(path)}, err
	}
	parts := hubName.FindStringSubmatch(name)
	if parts == nil || strings.EqualFold(filepath.Ext(name), ".gguf") {
		return p, fmt.Errorf(
			"it is not a file, a folder, a hub name like OWNER/NAME, or a model in ollama's store (%s)",
			strings.Join(ollama.Stores(), " or "),
		)
	}
	p.folder, err = fetchFolder(ctx, parts[1], parts[2], options)
	return p, err
}

func fetchFolder(ctx context.Context, repo, revision string, options Options) (string, error) {
	client, err := hub.FromEnvironment()
	if err != nil {
		return "", err
	}
	client.Offline = client.Offline || options.Offline
	client.Progress = options.Progress
	client.Notice = options.Notice

	if revision != "" || !strings.EqualFold(repo, Default) {
		return fetchRevision(ctx, client, repo, cmp.Or(revision, "main"))
	}
	for _, file := range defaultFiles {
		if err := client.Fetch(ctx, file); err != nil {
			return "", fmt.Errorf("%s: %w", file.Name, err)
		}
	}
	return client.Cache.Snapshot(Default, defaultCommit), nil
}

func fetchRevision(ctx context.Context, client *hub.Client, repo, revision string) (string, error) {
	commit := client.Cache.Commit(repo, revision)
	if folder := client.Cache.Snapshot(repo, commit); commit != "" && isComplete(folder) {
		return folder, nil
	}
	// The first answer fixes the commit, so that a push to the branch cannot mix two versions.
	commit = revision
	fetch := func(name string) error {
		file, err := client.Describe(ctx, repo, commit, name)
		if err == nil {
			commit, err = file.Commit, client.Fetch(ctx, file)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	}
	if err := fetch(configFile); err != nil {
		return "", err
	}
	folder := client.Cache.Snapshot(repo, commit)
	// An unsupported model is refused before its weights are downloaded.
	if _, err := parseFile(folder, configFile, io.Discard, transformer.ParseConfig); err != nil {
		return "", err
	}
	if err := fetch(tokenizerFile); err != nil {
		return "", err
	}
	for _, optional := range []string{tokenizerConfigFile, templateFile, indexFile} {
		if err := fetch(optional); err != nil && !errors.Is(err, hub.ErrNotFound) {
			return "", err
		}
	}
	names, err := shardNames(folder)
	if err != nil {
		return "", err
	}
	for _, name := range names {
		if err := fetch(name); err != nil {
			return "", err
		}
	}
	return folder, client.Cache.Remember(repo, revision, commit)
}

// filesOf lists the files that a model folder needs.
func filesOf(folder string) ([]string, error) {
	names, err := shardNames(folder)
	return append([]string{configFile, tokenizerFile}, names...), err
}

func isComplete(folder string) bool {
	_, err := sizeOf(folder)
	return err == nil
}

// sizeOf adds up a model's files, and fails if one is missing.
func sizeOf(folder string) (total int64, err error) {
	names, err := filesOf(folder)
	if err != nil {
		return 0, err
	}
	for _, name := range names {
		info, err := os.Stat(filepath.Join(folder, name))
		if err != nil {
			return 0, err
		}
		total += info.Size()
	}
	return total, nil
}
