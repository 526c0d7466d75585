package sandbox

import "syscall"

// dieWithParent backs up the child's watch on its input, which a module can stall by blocking the garbage collector.
func dieWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
