package vcs

import (
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// harmlessExtensions change nothing in how objects, refs and the index are read.
var harmlessExtensions = strings.Fields(`noop noop-v1 preciousobjects partialclone worktreeconfig relativeworktrees
	compatobjectformat submodulepathconfig`)

// settings are all that is taken from a repository's configuration.
type settings struct {
	hasSHA256, hasReftable bool
	// isPartial means that the clone left objects on its server.
	isPartial bool
	// worktree is the working tree that the repository names, as a submodule's does, or "".
	worktree string
}

// parseSettings reads the output of `git config --list -z`. Like git, it refuses a format that it does not know.
func parseSettings(list string) (settings, error) {
	var found settings
	values := map[string]string{}
	for entry := range strings.SplitSeq(list, "\x00") {
		key, value, _ := strings.Cut(entry, "\n")
		values[key] = value
	}
	version := values["core.repositoryformatversion"]
	if !slices.Contains([]string{"", "0", "1"}, version) {
		return found, unknownFormat("core.repositoryformatversion", version)
	}
	for key, value := range values {
		extension, isExtension := strings.CutPrefix(key, "extensions.")
		switch {
		case key == "core.worktree":
			found.worktree = value
		case key == "extensions.partialclone" || strings.HasPrefix(key, "remote.") && strings.HasSuffix(key, ".promisor"):
			found.isPartial = true
		case !isExtension || version != "1" || slices.Contains(harmlessExtensions, extension):
		case extension == "objectformat" && (value == "sha1" || value == "sha256"):
			found.hasSHA256 = value == "sha256"
		case extension == "refstorage" && (value == "files" || value == "reftable"):
			found.hasReftable = value == "reftable"
		default:
			return found, unknownFormat(key, value)
		}
	}
	return found, nil
}

func unknownFormat(key, value string) error {
	return fmt.Errorf(
		"its format has %s = %.40q, which this bugmap does not know: use a newer bugmap, or a clone without that",
		key,
		value,
	)
}

// config is the whole configuration that git gets. It holds no text of the project's.
//
// A commit-graph and a multi-pack index only repeat what the objects and packs say. A crafted one could say otherwise,
// or name a pack elsewhere. Mapped packs count as resident memory, so they are kept well below its limit.
func (s settings) config() string {
	text := `[core]
	repositoryformatversion = 1
	bare = false
	fsmonitor =
	commitGraph = false
	multiPackIndex = false
	warnAmbiguousRefs = false
	packedGitWindowSize = 32m
	packedGitLimit = 256m
[extensions]
`
	if s.hasSHA256 {
		text += "\tobjectFormat = sha256\n"
	}
	if s.hasReftable {
		text += "\trefStorage = reftable\n"
	}
	return text
}

// idOf gives the id that an object has in this repository.
func (s settings) idOf(kind string, content []byte) string {
	sum := sha1.New()
	if s.hasSHA256 {
		sum = sha256.New()
	}
	fmt.Fprintf(sum, "%s %d\x00", kind, len(content))
	sum.Write(content)
	return fmt.Sprintf("%x", sum.Sum(nil))
}
