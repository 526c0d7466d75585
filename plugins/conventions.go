package plugins

import (
	"bugmap/plugins/sdk"
)

// Conventions joins those of all the manifests: installed, then built in. Those of a built-in plugin hold even if an
// installed one replaces it.
func (h *Host) Conventions() sdk.Conventions { return joinConventions(h.conventions...) }

// joinConventions shares no memory with its arguments.
func joinConventions(parts ...sdk.Conventions) (all sdk.Conventions) {
	all.Formatters = map[string][]string{}
	for _, part := range parts {
		all.Folders = append(all.Folders, part.Folders...)
		all.LibraryFolders = append(all.LibraryFolders, part.LibraryFolders...)
		all.PackageFiles = append(all.PackageFiles, part.PackageFiles...)
		all.GeneratedFiles = append(all.GeneratedFiles, part.GeneratedFiles...)
		for name, uses := range part.Formatters {
			all.Formatters[name] = append(all.Formatters[name], uses...)
		}
	}
	return all
}
