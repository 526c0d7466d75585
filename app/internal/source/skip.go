package source

// Reason is why a path was not scanned. Reports carry these words, so they never change.
type Reason string

// The reasons.
const (
	Binary     Reason = "binary"
	Minified   Reason = "minified"
	Oversized  Reason = "oversized"
	Empty      Reason = "empty"
	Ignored    Reason = "ignored"
	NotSource  Reason = "not source"
	Settings   Reason = "settings"
	Dependency Reason = "dependency"
	Symlink    Reason = "symlink"
	Special    Reason = "special file"
	Unreadable Reason = "unreadable"
	NotReached Reason = "not reached"
)

// Skip is a file or folder that was not scanned. It is also the error that says so.
type Skip struct {
	Path   string `json:"path"`
	Reason Reason `json:"reason"`
	Detail string `json:"detail,omitempty"`
}

func (s Skip) Error() string { return s.Path + ": " + string(s.Reason) }

// Note is the reason, with any detail.
func (s Skip) Note() string {
	if s.Detail == "" {
		return string(s.Reason)
	}
	return string(s.Reason) + ": " + s.Detail
}

// IsGap reports whether code that should have been scanned was missed.
func (s Skip) IsGap() bool { return s.Reason == Unreadable || s.Reason == NotReached }
