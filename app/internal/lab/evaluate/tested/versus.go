package tested

import (
	"fmt"
	"io"

	"bugmap/app/internal/lab/stats"
)

// Versus sets LDB beside plain resampling that may write as many tokens, on the bugs that the writer was asked about.
// A bug is mended if its patch passes every test, hidden ones too.
type Versus struct {
	Bugs       int     `json:"bugs"`
	LDB        Contest `json:"ldb"`
	Resampling Contest `json:"resampling"`
	// P is of exact McNemar.
	P float64 `json:"p"`
	// Rounds, Blocks and Verdicts are the sums of those of repair.Written.
	Rounds   int `json:"rounds"`
	Blocks   int `json:"blocks"`
	Verdicts int `json:"verdicts"`
}

// Contest is one side of a Versus. Alone counts the bugs that the other did not mend.
type Contest struct {
	Mended int            `json:"mended"`
	Share  stats.Estimate `json:"share"`
	Alone  int            `json:"alone"`
	Tokens int            `json:"tokens"`
}

func (r *Repair) mends() bool { return r.Passes && (r.Survives == nil || *r.Survives) }

func (c *Contest) add(own, other *Repair) {
	if c.Tokens += own.Written.Tokens; own.mends() {
		if c.Mended++; !other.mends() {
			c.Alone++
		}
	}
}

func compareWithResampling(trials []Trial) *Versus {
	var v Versus
	for _, t := range trials {
		if t.Resampled != nil && t.Resampled.Written != nil {
			written := t.Repair.Written
			v.Bugs, v.Rounds, v.Blocks, v.Verdicts = v.Bugs+1, v.Rounds+written.Rounds, v.Blocks+written.Blocks, v.Verdicts+written.Verdicts
			v.LDB.add(t.Repair, t.Resampled)
			v.Resampling.add(t.Resampled, t.Repair)
		}
	}
	if v.Bugs == 0 {
		return nil
	}
	v.LDB.Share, v.Resampling.Share = stats.Wilson(v.LDB.Mended, v.Bugs), stats.Wilson(v.Resampling.Mended, v.Bugs)
	v.P = stats.McNemar(v.LDB.Alone, v.Resampling.Alone)
	return &v
}

func (v *Versus) write(out io.Writer) {
	for i, c := range []Contest{v.LDB, v.Resampling} {
		fmt.Fprintf(out, "%s mends %d of %d, or %s, with %d tokens.\n", []string{"LDB", "Plain resampling"}[i], c.Mended, v.Bugs, c.Share, c.Tokens)
	}
	fmt.Fprintf(out, "Mended by one alone: %d to %d, p = %.3g. In %d rounds, %d of %d blocks got a verdict that could be read.\n",
		v.LDB.Alone, v.Resampling.Alone, v.P, v.Rounds, v.Verdicts, v.Blocks)
}
