package validate

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"bugmap/plugins/sdk"
)

var treatments = []sdk.Treatment{sdk.CopyFolder, sdk.ShareFolder, sdk.PackageFolder, sdk.CacheFolder, sdk.BuildFolder}

func conventions(declared sdk.Conventions) error {
	for _, rule := range declared.Folders {
		if err := folderRule(rule); err != nil {
			return err
		}
	}
	for _, expression := range declared.LibraryFolders {
		// The host puts it in a group, and it must not reach out of that.
		_, aloneErr := regexp.Compile(expression)
		_, groupedErr := regexp.Compile("(?:" + expression + ")")
		if aloneErr != nil || groupedErr != nil || expression == "" {
			return fmt.Errorf("%q, in library_folders, is not a regular expression", Printable(expression))
		}
	}
	for name, uses := range declared.Formatters {
		if len(uses) == 0 || slices.Contains(uses, "") {
			return fmt.Errorf("the formatter %q needs a list of the code that asks for it", Printable(name))
		}
	}
	return namePatterns(slices.Concat(declared.PackageFiles, declared.GeneratedFiles))
}

func folderRule(rule sdk.FolderRule) error {
	_, err := path.Match(rule.Path, "")
	shown := Printable(rule.Path)
	switch {
	case err != nil || !fs.ValidPath(rule.Path) || rule.Path == "." || rule.Path != shown:
		return fmt.Errorf("%q is not a pattern for the end of a folder's path", shown)
	case rule.Contains == "." || rule.Contains == ".." || strings.ContainsAny(rule.Contains, `/\`):
		return fmt.Errorf("what the folder %q contains must be one file's name", shown)
	case !slices.Contains(treatments, rule.Treatment):
		return fmt.Errorf("the treatment of the folder %q must be one of %q", shown, treatments)
	case rule.Treatment == sdk.PackageFolder && !strings.Contains(rule.Path, "/"):
		return fmt.Errorf("the path of a package, %q, must start with the folder that holds it, as deps/* does", shown)
	}
	return nil
}

func namePatterns(patterns []string) error {
	for _, pattern := range patterns {
		_, err := path.Match(pattern, "")
		if err != nil || pattern != Printable(pattern) || path.Base(pattern) != pattern {
			return fmt.Errorf("%q is not a pattern for a file's name", Printable(pattern))
		}
	}
	return nil
}
