package rank

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/project"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
)

// headLines is how far down a generator's mark may stand, as a licence often comes first.
const headLines = 30

const commentStart = `^\s*(//|#|/?\*|--|<!--|""")`

var (
	vendoredPath  = regexp.MustCompile(`(?i)(^|/)(third[-_]?party|3rd[-_]?party|_vendor|vendored)/`)
	generatedPath = regexp.MustCompile(`(?i)(^|/)(dist|generated|__generated__)/|[._]generated\.\w+$`)
	generatedMark = regexp.MustCompile(
		`(?i)` + commentStart + `.*(@generated\b|` +
			`(\b(code|file|source|header|module)( is| was| has been)? |auto[- ]?|automatically |machine[- ]|[^\w ] *)` +
			`generated\b.*\bdo not (edit|modify)|` +
			`\bthis (file|code) (is|was|has been) (auto[- ]?|automatically |machine[- ])?generated)|` +
			commentStart + `\W*generated\b.*\bdo not (edit|modify)|` +
			commentStart + `\W*(auto[- ]?|automatically )generated (by|from|file)`,
	)
)

// RoleOf tells the code that an audit is seldom about by its path from the top of the project, and by its first lines.
// The patterns are the plugins', for the names of generated files.
func RoleOf(name string, file *source.File, generatedFiles []string) score.Role {
	switch {
	case project.IsInDependency(name) || vendoredPath.MatchString(name):
		return score.Vendored
	case generatedPath.MatchString(name) || hasName(name, generatedFiles) || saysGenerated(file):
		return score.Generated
	case project.LooksLikeTestCode(name):
		return score.Test
	}
	return ""
}

func hasName(name string, patterns []string) bool {
	base := strings.ToLower(path.Base(name))
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(strings.ToLower(pattern), base) // manifests' patterns are checked
		return matches
	})
}

func saysGenerated(file *source.File) bool {
	for line := range strings.Lines(strings.ToLower(file.Lines(1, min(headLines, file.LineCount())))) {
		if strings.Contains(line, "generated") && generatedMark.MatchString(line) {
			return true
		}
	}
	return false
}
