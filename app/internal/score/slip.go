package score

import (
	"fmt"
	"math"

	"bugmap/app/internal/source"
)

// Slip is a word or operator in whose place the model finds another far likelier.
type Slip struct {
	Line int    `json:"line"`
	Old  string `json:"old"`
	New  string `json:"new"`
	// Preview is the code of its line with the change.
	Preview string `json:"preview"`
	// Gain is how many nats likelier the model finds the code with the change.
	Gain float64 `json:"gain"`
	// Margin is how far past the finder's threshold it is, in log-odds.
	Margin float64 `json:"margin"`
	// Edit makes the change in the file's text.
	Edit source.Edit `json:"-"`
}

// Reason says in a clause what is wrong, given what marks up code.
func (s *Slip) Reason(quote func(code string) string) string {
	if s.New == "" {
		return fmt.Sprintf("the code fits far better without %s", quote(s.Old))
	}
	return fmt.Sprintf("%s here; %s fits far better", quote(s.Old), quote(s.New))
}

// MarkSlip puts a line above the hottest of its function, which has a score. It is not put above all others: most
// slips in committed code are false alarms that barely pass the threshold, and they would fill the top of a large audit.
func (l *Line) MarkSlip(slip *Slip, hottest float64) {
	const leastMargin, mostMargin = 0.05, 5
	l.Slip = slip
	l.Score = hottest
	l.Scale(math.Exp(min(max(slip.Margin, leastMargin), mostMargin)))
}
