package sdk

// Shortcut is a way to run an edit without building or loading the project anew.
type Shortcut string

// The shortcuts.
const (
	// Swapped edits take the place of code in a process that has loaded the tests.
	Swapped Shortcut = "swapped"
	// Batched edits are built together, so the runner must be told of them beforehand.
	Batched Shortcut = "batched"
)

// Screening lets a run take the runner's shortcut. The copy holds the edit as always, so the runner may take the
// usual way for any edit, and must for one that the shortcut would get wrong. No patch is checked by a shortcut.
type Screening struct {
	// Edit is all that differs from the project. Without one the copy is unedited: the runner drops what it had made
	// ready, gets ready anew, and runs the tests through the shortcut, so that the host sees whether they end as
	// before.
	Edit *Splice `json:"edit,omitempty"`
	// Upcoming are the edits to get ready for, the likeliest first, if the shortcut is [Batched].
	Upcoming []Splice `json:"upcoming,omitempty"`
	// Again, with no Edit, asks for that run once more on what is ready.
	Again bool `json:"again,omitempty"`
}

// Splice replaces the bytes of a file from Start up to End. The offsets are into the file as it is on disk, unedited.
type Splice struct {
	File        string `json:"file"`
	Start       int    `json:"start"`
	End         int    `json:"end"`
	Replacement []byte `json:"replacement,omitempty"`
}
