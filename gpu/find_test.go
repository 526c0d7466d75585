package gpu

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"bugmap/gpu/internal/driver"
)

func TestCandidatesComeBestFirst(t *testing.T) {
	hybridLaptop := []driver.Adapter{{Kind: driver.Software}, {Kind: driver.Integrated}, {Kind: driver.Discrete}}
	for _, c := range []struct {
		adapters       []driver.Adapter
		selector, want string
	}{
		{hybridLaptop, "", "21"},
		{hybridLaptop, "Vulkan/half", "21"},
		{hybridLaptop, "vulkan:0", "0"},
		{hybridLaptop, "vulkan:3", ""},
		{hybridLaptop[:1], "", ""},
		{hybridLaptop[:1], "vulkan", "0"},
	} {
		wanted, err := parseSelector(c.selector)
		got := ""
		for _, candidate := range (found{adapters: c.adapters}).candidates(wanted) {
			got += fmt.Sprint(candidate.index)
		}
		if err != nil || got != c.want {
			t.Errorf("%q of %d adapters gives %q, not %q: %v", c.selector, len(c.adapters), got, c.want, err)
		}
	}
}

func TestADriverThatHangsIsLeftBehind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stuck := make(chan struct{})
		defer close(stuck)
		hanging := api{"vulkan", func(driver.MatrixQuery) ([]driver.Adapter, func(), error) {
			<-stuck
			return nil, nil, errors.New("late")
		}}
		if _, err := hanging.search(t.Context(), nil, newGuard(nil)); !errors.Is(err, errSlow) {
			t.Errorf("error is %v", err)
		}
	})
}

func TestTiersHaveAnOffSwitch(t *testing.T) {
	c := candidate{Adapter: driver.Adapter{Features: driver.Features{Half: true}}}
	if _, err := c.open(t.Context(), "", Options{Disabled: []string{"half", "baseline"}}, newGuard(nil)); err == nil ||
		!strings.Contains(err.Error(), "switched off") {
		t.Errorf("error is %v", err)
	}
}
