// Package ollama finds models in ollama's store, which it only reads. It imports nothing else of bugmap.
package ollama

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// The parts that a name may leave out.
const (
	defaultHost      = "registry.ollama.ai"
	defaultNamespace = "library"
	defaultTag       = "latest"
)

// Model is a model in a store.
type Model struct {
	// Name is as short as ollama lists it. Path is its GGUF file, and Hash that file's SHA-256.
	Name, Path, Hash string
	// Err says why it cannot be used.
	Err error
}

var digest = regexp.MustCompile(`^sha256:([0-9a-f]{64})$`)

// Stores lists the folders that may hold models: the one that the user set, or else their own and the Linux service's.
func Stores() []string {
	if folder := os.Getenv("OLLAMA_MODELS"); folder != "" {
		return []string{folder}
	}
	home, _ := os.UserHomeDir()
	return []string{filepath.Join(cmp.Or(home, "/"), ".ollama", "models"), "/usr/share/ollama/.ollama/models"}
}

// List gives every model of the stores.
func List() (models []Model) {
	for _, store := range Stores() {
		manifests, _ := fs.Glob(os.DirFS(store), "manifests/*/*/*/*") // the pattern is well formed
		for _, manifest := range manifests {
			parts := strings.Split(manifest, "/")
			m := Model{Name: shorten(strings.Join(parts[1:4], "/") + ":" + parts[4])}
			m.Hash, m.Err = weightsOf(filepath.Join(store, manifest))
			m.Path = filepath.Join(store, "blobs", "sha256-"+m.Hash)
			models = append(models, m)
		}
	}
	return models
}

// Find looks a model up by a name that `ollama run` would take.
func Find(name string) (m Model, found bool) {
	if !strings.Contains(name, ":") {
		name += ":" + defaultTag
	}
	for _, m := range List() {
		if strings.EqualFold(m.Name, shorten(name)) {
			return m, true
		}
	}
	return m, false
}

func shorten(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(name, defaultHost+"/"), defaultNamespace+"/")
}

func weightsOf(manifest string) (hash string, err error) {
	data, err := os.ReadFile(manifest)
	if err != nil {
		return "", err
	}
	var parsed struct {
		Layers []struct{ MediaType, Digest string }
	}
	if err := json.Unmarshal(data, &parsed); err != nil {
		return "", fmt.Errorf("%s: %w", manifest, err)
	}
	for _, layer := range parsed.Layers {
		switch parts := digest.FindStringSubmatch(layer.Digest); {
		case layer.MediaType == "application/vnd.ollama.image.adapter":
			return "", fmt.Errorf("%s adds an adapter to its weights, which is not supported", manifest)
		case layer.MediaType == "application/vnd.ollama.image.model" && parts != nil:
			hash = parts[1]
		}
	}
	if hash == "" {
		return "", fmt.Errorf("%s names no file of weights", manifest)
	}
	return hash, nil
}
