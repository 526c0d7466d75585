//go:build unix

package childtest

import (
	"errors"
	"io"
	"os"
	"syscall"
	"testing"
	"time"
)

// WantNoPipeHeld calls start while a pipe is open that a child could inherit. What start starts must outlive the call.
func WantNoPipeHeld(t *testing.T, start func()) {
	t.Helper()
	var ends [2]int
	if err := syscall.Pipe(ends[:]); err != nil {
		t.Fatal(err)
	}
	if err := syscall.SetNonblock(ends[0], true); err != nil { // else it takes no deadline
		t.Fatal(err)
	}
	reader := os.NewFile(uintptr(ends[0]), "stray pipe")
	defer reader.Close()
	start()
	if err := errors.Join(syscall.Close(ends[1]), reader.SetReadDeadline(time.Now().Add(20*time.Second))); err != nil {
		t.Fatal(err)
	}
	if _, err := io.ReadAll(reader); err != nil {
		t.Errorf("a child holds a pipe that was not given to it: %v", err)
	}
}
