package sandbox

import (
	"context"
	"errors"
	"fmt"
)

var isolatingKinds = []Kind{Bubblewrap, Landlock}

func startTree(l launch, pipes streams) (tree, error) {
	if l.kind == Bubblewrap {
		return startBubblewrap(l, pipes)
	}
	return startSupervised(l.jobSpec(), pipes)
}

func probe(ctx context.Context, kind Kind) error {
	if kind == Landlock {
		switch version := landlockVersion(); version {
		case 0:
			return errors.New("this kernel lacks it, or has it turned off")
		case 1:
			return fmt.Errorf(
				"ABI %d lets no file move between folders, which builds need; Linux 5.19 has a later one",
				version,
			)
		}
	}
	return runTrial(ctx, kind)
}
