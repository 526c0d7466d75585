// Command bugmap shows where the bug probably is.
package main

import (
	"os"

	"bugmap/app"
)

func main() { os.Exit(app.Main()) }
