//go:build unix

package sandbox

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"runtime"
	"testing"
	"time"

	"bugmap/plugins/sdk"
)

const actFlag = "--act"

// actor runs the test binary as a command, for what a shell cannot do.
func actor(t *testing.T, args ...string) (View, sdk.Command) {
	t.Helper()
	self, err := os.Executable()
	check(t, err)
	return View{
			Show: []string{self},
		}, sdk.Command{
			Args: append([]string{self, actFlag}, args...),
			Env:  []string{"GOCOVERDIR=."},
		}
}

func act(role string, args []string) error {
	switch role {
	case "dial":
		_, err := net.Dial(args[0], args[1])
		return err
	case "serve and dial":
		listener, err := net.Listen(args[0], args[1])
		if err != nil {
			return err
		}
		return act("dial", []string{args[0], listener.Addr().String()})
	case "swell":
		ballast := bytes.Repeat([]byte{1}, 96<<20)
		time.Sleep(time.Hour)
		runtime.KeepAlive(ballast)
	case "be bugmap":
		box, err := Open(context.Background(), args[1], Options{Kind: Kind(args[0]), Grants: Grants{Paths: args[2:3]}})
		if err != nil {
			return err
		}
		for {
			// Commands keep starting, so that the kill finds some of them half set up.
			if _, err := box.Start(context.Background(), View{}, script("%s", args[3])); err != nil {
				return err
			}
			time.Sleep(20 * time.Millisecond)
		}
	}
	return fmt.Errorf("no role %q", role)
}
