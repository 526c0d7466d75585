package tested

import (
	"fmt"
	"io"

	"bugmap/app/internal/lab/stats"
)

// Versus compares LDB with plain resampling that may write as many tokens, on the bugs that the writer was asked about.
// A bug is fixed if its patch passes every test, hidden ones too.
type Versus struct {
	Bugs       int  `json:"bugs"`
	LDB        Side `json:"ldb"`
	Resampling Side `json:"resampling"`
	// P is from McNemar's exact test.
	P float64 `json:"p"`
	// Rounds, Blocks and Verdicts are the sums of those of repair.Written.
	Rounds   int `json:"rounds"`
	Blocks   int `json:"blocks"`
	Verdicts int `json:"verdicts"`
}

// Side is one side of a Versus. Alone counts the bugs that the other did not fix.
type Side struct {
	Fixed  int            `json:"mended"`
	Share  stats.Estimate `json:"share"`
	Alone  int            `json:"alone"`
	Tokens int            `json:"tokens"`
}

// isFixed counts only a writer's patch.
func (r *Repair) isFixed() bool { return r.isWritten() && (r.Survives == nil || *r.Survives) }

func (c *Side) add(own, other *Repair) {
	c.Tokens += own.Written.Tokens
	if own.isFixed() {
		c.Fixed++
		if !other.isFixed() {
			c.Alone++
		}
	}
}

func compareWithResampling(trials []Trial) *Versus {
	var v Versus
	for _, t := range trials {
		if t.Resampled != nil && t.Resampled.Written != nil {
			written := t.Repair.Written
			v.Bugs++
			v.Rounds += written.Rounds
			v.Blocks += written.Blocks
			v.Verdicts += written.Verdicts
			v.LDB.add(t.Repair, t.Resampled)
			v.Resampling.add(t.Resampled, t.Repair)
		}
	}
	if v.Bugs == 0 {
		return nil
	}
	v.LDB.Share = stats.Wilson(v.LDB.Fixed, v.Bugs)
	v.Resampling.Share = stats.Wilson(v.Resampling.Fixed, v.Bugs)
	v.P = stats.McNemar(v.LDB.Alone, v.Resampling.Alone)
	return &v
}

func (v *Versus) write(out io.Writer) {
	for i, c := range []Side{v.LDB, v.Resampling} {
		fmt.Fprintf(
			out,
			"%s fixes %d of %d, or %s, with %d tokens.\n",
			[]string{"LDB", "Plain resampling"}[i],
			c.Fixed,
			v.Bugs,
			c.Share,
			c.Tokens,
		)
	}
	fmt.Fprintf(
		out,
		"Fixed by only one of them: %d to %d, p = %.3g. In %d rounds, %d of %d blocks got a readable judgement.\n",
		v.LDB.Alone,
		v.Resampling.Alone,
		v.P,
		v.Rounds,
		v.Verdicts,
		v.Blocks,
	)
}
