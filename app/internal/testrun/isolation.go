package testrun

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/sandbox"
	"bugmap/plugins/sdk"
)

// These are the words of the C library and of the runtimes that rename its errors.
var (
	noNetwork = regexp.MustCompile(`(?i)network is unreachable|ENETUNREACH|failure in name resolution|EAI_AGAIN|UnknownHostException|no such host|nodename nor servname|lookup \S+ on `)
	refused   = regexp.MustCompile(`(?i)connection refused|ECONNREFUSED`)
	noFile    = regexp.MustCompile(`(?i)no such file|ENOENT|NoSuchFile|FileNotFound|read-only file system|EROFS|permission denied|EACCES|operation not permitted`)
	absolute  = regexp.MustCompile(`(?:^|[\s'"(=])(/[^\s'":,)]+)`)
	variable  = regexp.MustCompile(`\b[A-Z][A-Z0-9]*_[A-Z0-9_]+\b`)
)

// Hindrance says how the isolation seems to have made a test fail, and which grant lifts it, or else gives "".
// It goes by the test's own words: to make sure, it would have to run the test without the isolation.
func (r *Rig) Hindrance(result sdk.Result) string {
	message, confined := result.Message, r.Sandbox() != sandbox.None
	switch {
	case confined && refused.MatchString(message) && !r.grants.Loopback:
		return "it could not connect; if it needs a server on this machine, add --allow-loopback"
	case confined && noNetwork.MatchString(message):
		return "it needs the network, which tests do not get"
	}
	if confined && noFile.MatchString(message) {
		for _, match := range absolute.FindAllStringSubmatch(message, -1) {
			if path := r.hidden(match[1], !strings.Contains(strings.ToLower(message), "no such")); path != "" {
				return fmt.Sprintf("it could not reach %s; add --allow-path %s", match[1], path)
			}
		}
	}
	for _, name := range variable.FindAllString(message, -1) {
		granted := slices.ContainsFunc(r.grants.Env, func(grant string) bool { return strings.HasPrefix(grant+"=", name+"=") })
		if os.Getenv(name) != "" && !granted {
			return fmt.Sprintf("it names %s, which tests do not get; add --allow-env %s", name, name)
		}
	}
	return ""
}

// hidden gives a path that the user has outside the project or, for a file that was to be made, its folder.
func (r *Rig) hidden(path string, toBeMade bool) string {
	for _, own := range append([]string{r.box.Root(), r.box.Scratch()}, r.grants.Paths...) {
		if relative, err := filepath.Rel(own, path); err == nil && filepath.IsLocal(relative) {
			return ""
		}
	}
	if _, err := os.Lstat(path); err == nil {
		return path
	}
	if _, err := os.Lstat(filepath.Dir(path)); err == nil && toBeMade {
		return filepath.Dir(path)
	}
	return ""
}
