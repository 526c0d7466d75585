//go:build !unix

package child

import "os"

// Only gives an exec.Cmd's ExtraFiles. On Windows, a child inherits only the handles that are listed for it.
func Only(files ...*os.File) []*os.File { return files }
