package gpu

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"bugmap/gpu/internal/driver"
	"bugmap/gpu/internal/lower"
	"bugmap/gpu/internal/opengl"
	"bugmap/gpu/internal/vulkan"
)

type api struct {
	name string
	find func(driver.MatrixQuery) (adapters []driver.Adapter, release func(), err error)
}

// apis are in order of preference.
var apis = []api{{"vulkan", vulkan.Find}, {"gl", opengl.Find}}

// searchTimeout leaves time for a sleeping laptop GPU to wake.
const searchTimeout = 10 * time.Second

var errSlow = failure{"its driver did not answer in time", true}

// found is the adapters of one API.
type found struct {
	api      string
	adapters []driver.Adapter
	release  func()
	// matrixFailures says, by an adapter's ID, why its cooperative matrices are not known.
	matrixFailures map[string]error
}

// search lists an API's adapters.
func (a api) search(ctx context.Context, disabled []string, g *guard) (result found, err error) {
	if slices.Contains(disabled, a.name) {
		return found{}, fmt.Errorf("%s is switched off", a.name)
	}
	matrixFailures := map[string]error{}
	matrixQuery := func(adapter driver.Adapter, query func()) {
		if !slices.Contains(disabled, string(lower.Coopmat)) {
			matrixFailures[adapter.ID] = g.try(
				driverKey(a.name, adapter)+"/matrices",
				func() error { query(); return nil },
			)
		}
	}
	err = g.try(a.name, func() (err error) {
		result, err = a.findInTime(ctx, matrixQuery)
		return err
	})
	if isFault(err) {
		err = fmt.Errorf("%s: %w", a.name, err)
	}
	result.matrixFailures = matrixFailures
	return result, err
}

// driverKey changes with the device and with its driver.
func driverKey(api string, adapter driver.Adapter) string {
	return strings.Join([]string{api, adapter.ID, adapter.Version}, "/")
}

// findInTime cannot stop a driver that hangs, only leave it behind.
func (a api) findInTime(ctx context.Context, matrixQuery driver.MatrixQuery) (found, error) {
	result := found{api: a.name}
	done := make(chan error, 1)
	go func() {
		var err error
		result.adapters, result.release, err = a.find(matrixQuery)
		if err == nil && len(result.adapters) == 0 {
			result.release()
			err = fmt.Errorf("%s has no devices", a.name)
		}
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return found{}, ctx.Err()
	case <-time.After(searchTimeout):
		return found{}, errSlow
	}
}

type selector struct {
	api   string
	index int
	tier  lower.Tier
	// all takes software devices even beside real ones.
	all bool
}

const anyIndex = -1

var selectorPattern = regexp.MustCompile(`^(?:(vulkan|gl)(?::(\d{1,3}))?(?:/(baseline|half|dot|coopmat))?)?$`)

func parseSelector(text string) (selector, error) {
	parts := selectorPattern.FindStringSubmatch(strings.ToLower(text))
	if parts == nil {
		return selector{}, ErrSelector
	}
	index, _ := strconv.Atoi(cmp.Or(parts[2], strconv.Itoa(anyIndex)))
	return selector{api: parts[1], index: index, tier: lower.Tier(parts[3])}, nil
}

// candidates lists the adapters that a selector allows, the best first.
func (f found) candidates(wanted selector) (candidates []candidate) {
	hasHardware := slices.ContainsFunc(f.adapters, func(a driver.Adapter) bool { return a.Kind != driver.Software })
	for index, adapter := range f.adapters {
		softwareWillDo := wanted.all || wanted.api != "" && !hasHardware
		if index == wanted.index || wanted.index == anyIndex && (adapter.Kind != driver.Software || softwareWillDo) {
			candidates = append(candidates, candidate{adapter, f.api, index, f.matrixFailures[adapter.ID]})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.Kind, a.Kind) })
	return candidates
}
