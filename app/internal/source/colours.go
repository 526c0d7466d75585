package source

import "regexp"

var invisible = regexp.MustCompile(`^\x{feff}|\x1b\[[\d;]*[mK]`)

// WithoutColours drops what a saved log has besides its text: a terminal's colours, and a byte order mark.
func WithoutColours(log string) string { return invisible.ReplaceAllString(log, "") }
