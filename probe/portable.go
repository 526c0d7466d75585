package probe

import (
	_ "embed"
	"errors"
)

// LevelText is a fixed piece of ordinary code. A reader's level is its mean surprisal at a token of it.
const LevelText = `def merge_ranges(ranges):
    merged = []
    for start, end in sorted(ranges):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(merged[-1][1], end))
        else:
            merged.append((start, end))
    return merged

func (q *Queue) Take(ctx context.Context, worker string) (*Job, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for i, job := range q.waiting {
		if job.NotBefore.After(q.clock.Now()) || q.paused[job.Tenant] {
			continue
		}
		q.waiting = append(q.waiting[:i], q.waiting[i+1:]...)
		job.Owner = worker
		return job, q.journal.Record(ctx, job)
	}
	return nil, ErrEmpty
}

public BigDecimal priceOf(Booking booking) {
    Tariff tariff = tariffs.get(booking.getRoom().getCategory());
    if (tariff == null) {
        throw new IllegalStateException("No tariff for room " + booking.getRoom().getNumber());
    }
    long nights = ChronoUnit.DAYS.between(booking.getArrival(), booking.getDeparture());
    return tariff.getNightlyRate().multiply(BigDecimal.valueOf(nights)).subtract(booking.getVoucherValue());
}
`

//go:embed shipped/portable.safetensors
var portable string

// Portable gives the file of the probe that serves any reader.
func Portable() []byte { return []byte(portable) }

// NewPortable makes an untrained probe that sees no hidden states. The backbone is the reader that it will learn from.
func NewPortable(backbone Backbone, design Design) (*Probe, error) {
	if err := design.Check(backbone); err != nil {
		return nil, err
	}
	if !design.Portable || backbone.Level <= 0 {
		return nil, errors.New("a portable probe needs a portable design, and the level of its reader")
	}
	return &Probe{Backbone: backbone, Design: design, shared: weights{}, parts: untrainedParts(design)}, nil
}

// Scaled gives the token as a reader would have seen it whose surprisal is factor times as high.
func (t Token) Scaled(factor float32) Token {
	t.Surprisal *= factor
	t.ExpectedSurprisal *= factor
	t.Entropy *= factor
	return t
}
