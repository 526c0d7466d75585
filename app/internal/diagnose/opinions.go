package diagnose

import (
	"slices"

	"bugmap/app/internal/evidence"
)

// firstDoubt is the log-odds that a line gains if its block is the first that a writer judges wrong. It is set by
// hand, as it depends on the writer: enough to part the spectrum's ties, and too little to outweigh an edit that passes.
const firstDoubt = 1.0

// opinion is what a writer makes of a line. doubt is in log-odds.
type opinion struct {
	verdict *evidence.Verdict
	doubt   float64
}

// Opinion is a verdict on one run of some lines.
type Opinion struct {
	First, Last int
	evidence.Verdict
}

// Hear takes a writer's verdicts on a suspect file, in the order in which the lines ran, in place of any earlier ones.
// A wrong value spoils all that follows it, so the second block that is judged wrong counts half, and the third a third.
func (c *Case) Hear(path string, opinions []Opinion) {
	for _, s := range c.suspects {
		s.opinion = opinion{}
	}
	wrong, discerns := 0, slices.ContainsFunc(opinions, func(o Opinion) bool { return o.Correct })
	if !discerns && len(opinions) > 1 {
		c.Note("The writer judged every block wrong, which tells none apart, so its verdicts add no heat.")
	}
	for _, o := range opinions {
		doubt := 0.0
		if !o.Correct && (discerns || len(opinions) == 1) {
			wrong++
			doubt = firstDoubt / float64(wrong)
		}
		for _, s := range c.files[path].suspects[o.First : o.Last+1] {
			if s != nil && (s.verdict == nil || doubt > s.doubt) {
				s.opinion = opinion{&o.Verdict, doubt}
			}
		}
	}
	c.rank()
}
