//go:build !linux

package sandbox

import "syscall"

// dieWithParent has nothing to ask of these systems: the child ends itself when its input closes.
func dieWithParent() *syscall.SysProcAttr { return nil }
