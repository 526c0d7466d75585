package sandbox

import (
	"context"
	"fmt"
	"slices"
	"sync"
)

// Kind is a way to isolate commands.
type Kind string

// The kinds.
const (
	Bubblewrap Kind = "bubblewrap"
	Landlock   Kind = "landlock"
	Seatbelt   Kind = "sandbox-exec"
	None       Kind = "none"
)

// Best tries this system's kinds, the strongest first. why says what is wrong with each that is better than kind.
func Best(ctx context.Context) (kind Kind, why []string) {
	for _, kind := range isolatingKinds {
		err := Try(ctx, kind)
		if err == nil {
			return kind, why
		}
		why = append(why, fmt.Sprintf("%s: %v", kind, err))
	}
	if len(isolatingKinds) == 0 {
		why = append(why, "bugmap has no sandbox for this system")
	}
	return None, why
}

var provenKinds sync.Map

// Try runs a command under one kind, and says why it could not.
func Try(ctx context.Context, kind Kind) error {
	if _, proven := provenKinds.Load(kind); proven || kind == None {
		return nil
	}
	if !slices.Contains(isolatingKinds, kind) {
		return fmt.Errorf("this system's sandboxes are %v", append(slices.Clone(isolatingKinds), None))
	}
	if !handedOver.Load() {
		return errNoHandOver
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	err := probe(ctx, kind)
	if err == nil {
		provenKinds.Store(kind, true)
	}
	return err
}
