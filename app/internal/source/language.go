package source

import (
	"cmp"
	"path"
	"strings"
)

var languages = map[string]string{
	".py": "python", ".java": "java", ".go": "go", ".rs": "rust", ".c": "c", ".h": "c",
	".js": "javascript", ".mjs": "javascript", ".cjs": "javascript", ".jsx": "javascript",
	".ts": "typescript", ".tsx": "typescript",
	".cc": "cpp", ".cpp": "cpp", ".cxx": "cpp", ".hh": "cpp", ".hpp": "cpp",
}

// Language names a file's language from its extension, or "unknown".
func Language(name string) string {
	return cmp.Or(languages[strings.ToLower(path.Ext(name))], "unknown")
}
