package core

import (
	"fmt"
	"testing"

	"golang.org/x/sync/errgroup"
)

func TestDraftsThatAreKeptAtOnceAllStay(t *testing.T) {
	c := &Core{options: Options{Home: t.TempDir()}}
	const count = 20
	var windows errgroup.Group
	for i := range count {
		windows.Go(func() error { return c.KeepDraft(fmt.Sprint(i), "text") })
	}
	if err := windows.Wait(); err != nil {
		t.Fatal(err)
	}
	if drafts, err := c.Drafts(); len(drafts) != count || err != nil {
		t.Errorf("%d of %d are left: %v", len(drafts), count, err)
	}
}
