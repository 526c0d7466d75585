//go:build unix

package vk

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/ebitengine/purego"
)

func libraryNames() []string {
	if runtime.GOOS != "darwin" {
		return []string{"libvulkan.so.1"}
	}
	// Given a bare name, macOS would also look in the current folder, which may be an untrusted project.
	folders := []string{"/usr/local/lib", "/opt/homebrew/lib"}
	if program, err := os.Executable(); err == nil {
		folders = append(folders, filepath.Dir(program), filepath.Join(program, "../../Frameworks"))
	}
	var names []string
	for _, folder := range folders {
		names = append(names, filepath.Join(folder, "libvulkan.1.dylib"), filepath.Join(folder, "libMoltenVK.dylib"))
	}
	return names
}

func findSymbol(library, symbol string) (uintptr, error) {
	handle, err := purego.Dlopen(library, purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		return 0, err
	}
	return purego.Dlsym(handle, symbol)
}
