package rank

import (
	"regexp"
	"strings"

	"bugmap/app/internal/project"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
)

// headLines is how far down a generator's mark may stand, as a licence often comes first.
const headLines = 30

var (
	vendoredPath  = regexp.MustCompile(`(?i)(^|/)(third[-_]?party|3rd[-_]?party|_vendor|vendored)/`)
	generatedPath = regexp.MustCompile(`(?i)(^|/)(dist|generated|__generated__)/|(\.pb\.(go|cc|h)|_pb2(_grpc)?\.py|[._]generated\.\w+|\.bundle\.js)$`)
	generatedMark = regexp.MustCompile(`(?i)^\s*(//|#|/?\*|--|<!--|""").*(@generated\b|generated\b.*\bdo not (edit|modify)|` +
		`\bthis (file|code) (is|was|has been) (auto[- ]?|automatically |machine[- ])?generated)|` +
		`^\s*(//|#|/?\*|--|<!--|""")\W*(auto[- ]?|automatically )generated (by|from|file)`)
)

// RoleOf tells the code that an audit is seldom about by its path from the top of the project, and by its first lines.
func RoleOf(name string, file *source.File) score.Role {
	switch {
	case project.IsInDependency(name) || vendoredPath.MatchString(name):
		return score.Vendored
	case generatedPath.MatchString(name) || saysGenerated(file):
		return score.Generated
	case project.LooksLikeTestCode(name):
		return score.Test
	}
	return ""
}

func saysGenerated(file *source.File) bool {
	for line := range strings.Lines(strings.ToLower(file.Lines(1, min(headLines, file.LineCount())))) {
		if strings.Contains(line, "generated") && generatedMark.MatchString(line) {
			return true
		}
	}
	return false
}
