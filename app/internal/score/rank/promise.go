package rank

import (
	"math"
	"strings"

	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
)

// controlWords start the lines that decide something, in most languages.
var controlWords = map[string]bool{
	"if": true, "elif": true, "else": true, "for": true, "while": true, "loop": true, "switch": true, "match": true, "case": true,
	"try": true, "catch": true, "except": true, "return": true,
}

// Promise guesses how many faults a file has to the byte, which is what reading it costs. It needs no model and no
// outline, and only its order means anything.
func (r *Ranker) Promise(file *source.File) float64 {
	var deciding []int
	for line := 1; line <= file.LineCount(); line++ {
		code := strings.TrimLeft(file.Line(line), "}"+source.Whitespace)
		if end := strings.IndexAny(code, " (:{;"); end > 0 && controlWords[code[:end]] {
			deciding = append(deciding, line)
		}
	}
	name := r.nameOf(file.Path)
	// A file is taken to start with some bytes that decide nothing, so that a tiny one does not lead by chance.
	const preamble = 1000
	// With no heat to go by, churn counts for more than it does in the ranking.
	const churnPower = 1.5
	density := float64(len(deciding)+1) / float64(len(file.Text)+preamble)
	if RoleOf(name, file, r.generatedFiles) != "" {
		return density * math.Exp(score.ProjectWeights["role.set_apart"])
	}
	return density * math.Pow(1+r.history.Of(name, file).Mean(deciding), churnPower)
}
