package rank

import (
	"math"
	"strings"

	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
)

// controlWords start the lines of control flow, in most languages.
var controlWords = map[string]bool{
	"if":     true,
	"elif":   true,
	"else":   true,
	"for":    true,
	"while":  true,
	"loop":   true,
	"switch": true,
	"match":  true,
	"case":   true,
	"try":    true,
	"catch":  true,
	"except": true,
	"return": true,
}

// Priority estimates a file's faults per byte, so that a scan with a budget reads the best files first. It needs no
// model and no outline. Only the order of its values is meaningful.
func (r *Ranker) Priority(file *source.File) float64 {
	var controlLines []int
	for line := 1; line <= file.LineCount(); line++ {
		code := strings.TrimLeft(file.Line(line), "}"+source.Whitespace)
		if end := strings.IndexAny(code, " (:{;"); end > 0 && controlWords[code[:end]] {
			controlLines = append(controlLines, line)
		}
	}
	name := r.nameOf(file.Path)
	// Every file's size is padded, so that a tiny one does not come first by chance.
	const padding = 1000
	// Without the model's scores, churn counts for more than it does in the ranking.
	const churnPower = 1.5
	density := float64(len(controlLines)+1) / float64(len(file.Text)+padding)
	if RoleOf(name, file, r.generatedFiles) != "" {
		return density * math.Exp(score.ProjectWeights["role.set_apart"])
	}
	return density * math.Pow(1+r.history.Of(name, file).Mean(controlLines), churnPower)
}
