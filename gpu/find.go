package gpu

import (
	"cmp"
	"context"
	"errors"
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
	find func() (adapters []driver.Adapter, release func(), err error)
}

// apis are in order of preference.
var apis = []api{{"vulkan", vulkan.Find}, {"gl", opengl.Find}}

// searchTimeout leaves time for a sleeping laptop GPU to wake.
const searchTimeout = 10 * time.Second

var errSlow = errors.New("its driver did not answer in time")

// found is the adapters of one API.
type found struct {
	api      string
	adapters []driver.Adapter
	release  func()
}

// search lists an API's adapters. A driver that hangs cannot be stopped, only left behind.
func (a api) search(ctx context.Context, disabled []string) (found, error) {
	if slices.Contains(disabled, a.name) {
		return found{}, fmt.Errorf("%s is switched off", a.name)
	}
	result, done := found{api: a.name}, make(chan error, 1)
	go func() {
		var err error
		result.adapters, result.release, err = a.find()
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
		return found{}, fmt.Errorf("%s: %w", a.name, errSlow)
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

var selectorPattern = regexp.MustCompile(`^(?:(vulkan|gl)(?::(\d{1,3}))?(?:/(baseline|half|coopmat))?)?$`)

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
			candidates = append(candidates, candidate{adapter, f.api, index})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.Kind, a.Kind) })
	return candidates
}
