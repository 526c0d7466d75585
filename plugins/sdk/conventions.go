package sdk

// Conventions say where a language's tools keep things, and what it calls them. They are part of a [Manifest] of
// any kind, and hold for every project, whichever runner it has.
type Conventions struct {
	// Folders say what the tests' copy of a project has of its dependencies and builds. The first that matches counts.
	Folders []FolderRule `json:"folders,omitempty"`
	// LibraryFolders are regular expressions, in any letter case, for whole folder names with slashes between them.
	// A frame of a pasted trace under such a folder is the project's only if all the rest of its path matches.
	LibraryFolders []string `json:"library_folders,omitempty"`
	// PackageFiles are the names of files that make their folder a package, which keeps its name wherever it is
	// installed. A frame in a folder of libraries need not have the folders above the outermost package.
	PackageFiles []string `json:"package_files,omitempty"`
	// GeneratedFiles are patterns like [Manifest.Files], for the files that a tool writes. They rank low.
	GeneratedFiles []string `json:"generated_files,omitempty"`
	// Formatters has the names of the methods that turn a value into text, which a failing test calls to print it. With
	// each are the pieces of code by which a test asks for that text on purpose.
	Formatters map[string][]string `json:"formatters,omitempty"`
}

// FolderRule says how some folders get into the tests' copy of a project.
type FolderRule struct {
	// Path is a pattern, as for path.Match, for the last parts of a folder's path in the project.
	Path string `json:"path"`
	// Contains, unless empty, is the name of something that the folder must hold.
	Contains  string    `json:"contains,omitempty"`
	Treatment Treatment `json:"treatment"`
}

// Treatment is what a [FolderRule] does with a folder.
type Treatment string

// The treatments.
const (
	// CopyFolder copies it, as if there were no later rule. What it holds is matched in turn.
	CopyFolder Treatment = "copy"
	// ShareFolder shows the original, read-only.
	ShareFolder Treatment = "share"
	// PackageFolder makes it a link to the read-only original. It is for the many packages of one folder, which is
	// the one that the first part of the rule's path matches, and which stays writable.
	PackageFolder Treatment = "package"
	// CacheFolder leaves it out, as its tool makes it again.
	CacheFolder Treatment = "cache"
	// BuildFolder leaves it out, and tells the user that the first build will be slow.
	BuildFolder Treatment = "build"
)
