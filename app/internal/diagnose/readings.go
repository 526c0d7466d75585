package diagnose

import "bugmap/app/internal/score"

// StoredReadings are the model's scores by the index of the suspect, in a form that encoding/gob takes: it refuses the nil
// that stands for a line that was not read.
type StoredReadings map[int]score.Line

// StoreReadings leaves out the lines that were not read.
func StoreReadings(readings []*score.Line) StoredReadings {
	stored := StoredReadings{}
	for suspect, reading := range readings {
		if reading != nil {
			stored[suspect] = *reading
		}
	}
	return stored
}

// Restore gives an entry for each suspect of the facts.
func (s StoredReadings) Restore(facts *Facts) []*score.Line {
	readings := make([]*score.Line, len(facts.Suspects))
	for suspect, reading := range s {
		readings[suspect] = &reading
	}
	return readings
}
