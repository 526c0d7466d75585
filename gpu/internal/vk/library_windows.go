package vk

import "golang.org/x/sys/windows"

func libraryNames() []string { return []string{"vulkan-1.dll"} }

// findSymbol never looks in the current folder, which may be an untrusted project.
func findSymbol(library, symbol string) (uintptr, error) {
	handle, err := windows.LoadLibraryEx(library, 0, windows.LOAD_LIBRARY_SEARCH_SYSTEM32)
	if err != nil {
		return 0, err
	}
	return windows.GetProcAddress(handle, symbol)
}
