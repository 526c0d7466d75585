package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableEscapes asks the console to interpret escape codes, and reports whether it will.
func enableEscapes(file *os.File) bool {
	var mode uint32
	handle := windows.Handle(file.Fd())
	return windows.GetConsoleMode(handle, &mode) == nil &&
		windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
