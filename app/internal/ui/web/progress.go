package web

import "time"

// Progress is how far a scan or a download has come, in bytes.
type Progress struct {
	Done  int64 `json:"done"`
	Total int64 `json:"total"`
	// SecondsLeft is 0 until there is a rate to go by.
	SecondsLeft float64 `json:"secondsLeft"`

	started   time.Time
	startedAt int64
}

func (p *Progress) advance(done, total int64) {
	if p.started.IsZero() || done < p.Done {
		*p = Progress{started: time.Now(), startedAt: done}
	}
	p.Done = done
	p.Total = total
	if gained, elapsed := done-p.startedAt, time.Since(p.started); gained > 0 && elapsed >= time.Second {
		p.SecondsLeft = elapsed.Seconds() * float64(max(total-done, 0)) / float64(gained)
	}
}
