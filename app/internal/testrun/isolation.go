package testrun

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/testrun/sandbox"
	"bugmap/plugins/sdk"
)

// These are the words of the C library and of the runtimes that rename its errors.
var (
	noNetwork = regexp.MustCompile(
		`(?i)network is unreachable|ENETUNREACH|failure in name resolution|EAI_AGAIN|UnknownHostException|` +
			`no such host|nodename nor servname|lookup \S+ on `,
	)
	refused = regexp.MustCompile(`(?i)connection refused|ECONNREFUSED`)
	noFile  = regexp.MustCompile(
		`(?i)no such file|ENOENT|NoSuchFile|FileNotFound|read-only file system|EROFS|permission denied|EACCES|` +
			`operation not permitted`,
	)
	absolute = regexp.MustCompile(`(?:^|[\s'"(=])(/[^\s'":,)]+)`)
	variable = regexp.MustCompile(`\b[A-Z][A-Z0-9]*_[A-Z0-9_]+\b`)
)

// denial is something that a failure's message names, and that the sandbox keeps from tests. It is only a hint: a
// message may hold any words. One that has neither a path nor a variable is of the network.
type denial struct {
	path, variable string
	// advice names the grant that lifts it.
	advice string
}

// SuggestGrant names the grant that would help a test, if its message is to be believed, or else gives "".
func (h *Harness) SuggestGrant(result sdk.Result) string { return h.Drivers[0].denialIn(result).advice }

func (d *Driver) denialIn(result sdk.Result) denial {
	h := d.harness
	message := result.Message
	confined := h.Sandbox() != sandbox.None
	switch {
	case confined && refused.MatchString(message) && !h.grants.Loopback:
		return denial{advice: "it could not connect; if it needs a server on this machine, add --allow-loopback"}
	case confined && noNetwork.MatchString(message) && !h.grants.Loopback:
		return denial{advice: "it needs the network, which tests do not get"}
	}
	if confined && noFile.MatchString(message) {
		toBeMade := !strings.Contains(strings.ToLower(message), "no such")
		for _, match := range absolute.FindAllStringSubmatch(message, -1) {
			path := h.outside(match[1], toBeMade)
			if path != "" {
				return denial{
					path:   path,
					advice: fmt.Sprintf("it could not reach %s; add --allow-path %s", match[1], path),
				}
			}
		}
	}
	for _, name := range variable.FindAllString(message, -1) {
		if d.withholds(name) {
			return denial{
				variable: name,
				advice:   fmt.Sprintf("it needs %s, which tests do not get; add --allow-env %s", name, name),
			}
		}
	}
	return denial{}
}

// Withholds reports whether the user has an environment variable that a suite's tests do not get.
func (h *Harness) Withholds(suite, variable string) bool { return h.Driver(suite).withholds(variable) }

func (d *Driver) withholds(variable string) bool {
	return os.Getenv(variable) != "" && !d.harness.box.Gives(d.machine.view, variable)
}

// outside gives a path that the user has outside the project or, for a file that was to be made, its folder.
func (h *Harness) outside(path string, toBeMade bool) string {
	writable, _ := h.grants.SplitPaths()
	for _, own := range append([]string{h.box.Root(), h.box.Scratch()}, writable...) {
		if relative, err := filepath.Rel(own, path); err == nil && filepath.IsLocal(relative) {
			return ""
		}
	}
	if _, err := os.Lstat(path); err == nil {
		return path
	}
	folder := filepath.Dir(path)
	if _, err := os.Lstat(folder); err == nil && toBeMade && folder != filepath.Dir(folder) {
		return folder
	}
	return ""
}

// Isolation is what is known of the sandbox's part in a failure.
type Isolation struct {
	// Observed means that the test was seen to reach for what the sandbox keeps from it. Otherwise its message says
	// so, and this sandbox cannot tell.
	Observed bool
	// Advice names the grant that would help.
	Advice string
}

// CheckIsolation finds, by their IDs, the failures that the sandbox may have caused. A test whose message names
// something that it is denied runs again, with nothing more granted: its failed connections are counted, and a hidden
// path or variable gets a placeholder. One that is seen not to use what it names is left out.
func (h *Harness) CheckIsolation(
	ctx context.Context,
	suite string,
	failures []sdk.Result,
	testSeconds float64,
) (map[string]Isolation, error) {
	d := h.Driver(suite)
	found := map[string]Isolation{}
	view := d.machine.view
	view.Connections = new(sandbox.Connections)
	defer view.Connections.Close()
	var checkable []sdk.Result
	for _, failure := range failures {
		named := d.denialIn(failure)
		if named.advice == "" {
			continue
		}
		canObserve, err := d.prepareToObserve(&view, named)
		if err != nil {
			return nil, err
		}
		if canObserve {
			checkable = append(checkable, failure)
		} else {
			found[failure.ID] = Isolation{Advice: named.advice}
		}
	}
	if len(checkable) == 0 {
		return found, nil
	}
	// A new driver has no warm process from before the view changed.
	observed, err := h.prepare(ctx, d.Suite)
	if err != nil {
		return nil, err
	}
	defer observed.close()
	observed.machine.view = view
	for _, failure := range checkable {
		isolated, err := d.observe(ctx, observed, failure, testSeconds)
		if err != nil {
			return nil, err
		}
		if isolated {
			found[failure.ID] = Isolation{Observed: true, Advice: d.denialIn(failure).advice}
		}
	}
	return found, nil
}

func (d *Driver) prepareToObserve(view *sandbox.View, named denial) (canObserve bool, err error) {
	switch {
	case named.variable != "":
		view.Env = append(slices.Clone(view.Env), named.variable+"=placeholder")
		return true, nil
	case named.path != "":
		*view, canObserve, err = d.harness.box.WithPlaceholder(*view, named.path)
		return canObserve, err
	}
	return d.harness.Sandbox() == sandbox.Bubblewrap, nil
}

// observe reports whether a test uses what its message names.
func (d *Driver) observe(ctx context.Context, observed *Driver, failure sdk.Result, testSeconds float64) (bool, error) {
	named := d.denialIn(failure)
	connections := observed.machine.view.Connections
	before, err := connections.Failed()
	if err != nil {
		return false, err
	}
	changed, err := observed.runOne(ctx, failure.ID, testSeconds)
	if err != nil {
		return false, err
	}
	if named.path == "" && named.variable == "" {
		after, err := connections.Failed()
		return after > before, err
	}
	if changed.Outcome != sdk.Failed || Symptom(changed) == Symptom(failure) {
		return changed.Outcome == sdk.Passed, nil
	}
	if d.denialIn(changed) != named {
		return true, nil
	}
	// Other words tell of the placeholder only if they are the same from run to run without it.
	again, err := d.runOne(ctx, failure.ID, testSeconds)
	return Symptom(again) == Symptom(failure), err
}
