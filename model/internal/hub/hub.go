// Package hub fetches model files from the Hugging Face hub into the hub's own cache layout, which
// it shares with other tools. It imports nothing else of bugmap.
package hub

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

var (
	// ErrNotFound means that the hub has no such file.
	ErrNotFound = errors.New("the hub has no such model or file")
	// ErrOffline means that a file is not in the cache, and the network is off limits.
	ErrOffline = errors.New("it is not in the cache, and bugmap is offline")
)

// Client is one hub and one cache.
type Client struct {
	Endpoint string
	// Token may be empty. TokenSource is the variable or the file that it came from.
	Token, TokenSource string
	Cache              Cache
	Offline            bool
	// Stall is how long a transfer may go without a byte.
	Stall time.Duration
	// Pause is the wait before a failed request is first repeated.
	Pause time.Duration
	// Progress, if set, is called as a file arrives.
	Progress func(file string, done, total int64)
	// Notice, if set, is told of each retry, and of a token that is not used.
	Notice func(message string)

	// withholdsToken means that the user has forbidden sending one, and isTokenRefused that the hub answers only
	// without.
	withholdsToken bool
	isTokenRefused atomic.Bool
}

func (c *Client) notice(message string) {
	if c.Notice != nil {
		c.Notice(message)
	}
}

// FromEnvironment configures a client as the hub's own tools would be.
func FromEnvironment() (*Client, error) {
	userHome, homeErr := os.UserHomeDir()
	// No shell expands the ~ of a variable that an editor's settings or a Dockerfile set.
	pathIn := func(variable string) string {
		path := os.Getenv(variable)
		if homeErr == nil && strings.HasPrefix(filepath.ToSlash(path)+"/", "~/") {
			return userHome + path[1:]
		}
		return path
	}
	home := cmp.Or(
		pathIn("HF_HOME"),
		filepath.Join(cmp.Or(pathIn("XDG_CACHE_HOME"), filepath.Join(userHome, ".cache")), "huggingface"),
	)
	cache := cmp.Or(pathIn("HF_HUB_CACHE"), pathIn("HUGGINGFACE_HUB_CACHE"), filepath.Join(home, "hub"))
	if homeErr != nil && cache == filepath.Join(".cache", "huggingface", "hub") {
		return nil, errors.New("there is no home folder to keep models in: set HF_HUB_CACHE")
	}
	seconds, _ := strconv.Atoi(os.Getenv("HF_HUB_DOWNLOAD_TIMEOUT"))
	client := &Client{
		Endpoint:       strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/"),
		Cache:          Cache(cache),
		Offline:        isOn("HF_HUB_OFFLINE"),
		Stall:          time.Duration(cmp.Or(max(seconds, 0), 30)) * time.Second,
		Pause:          time.Second,
		withholdsToken: isOn("HF_HUB_DISABLE_IMPLICIT_TOKEN"),
	}
	if !client.withholdsToken {
		client.Token, client.TokenSource = findToken(cmp.Or(pathIn("HF_TOKEN_PATH"), filepath.Join(home, "token")))
	}
	return client, nil
}

func isOn(variable string) bool {
	return slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(os.Getenv(variable)))
}

// findToken prefers a variable to the file that `hf auth login` saves.
func findToken(file string) (token, source string) {
	for _, variable := range []string{"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"} {
		if token := strings.TrimSpace(os.Getenv(variable)); token != "" {
			return token, variable
		}
	}
	saved, _ := os.ReadFile(file) // most users have none
	return strings.TrimSpace(string(saved)), file
}
