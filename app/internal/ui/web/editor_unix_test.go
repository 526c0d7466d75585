//go:build unix

package web

import (
	"testing"

	"bugmap/internal/child/childtest"
)

func TestTheEditorInheritsNoStrayFile(t *testing.T) {
	editor, err := editorCommand("sleep {file}", "600", 1)
	must(t, err)
	childtest.WantNoPipeHeld(t, func() { must(t, editor.Start()) })
	_, _ = editor.Process.Kill(), editor.Wait()
}
