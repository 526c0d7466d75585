package project

const (
	baselineName = "baseline.json"
	// baselineLimit is some two million functions.
	baselineLimit = 64 << 20
)

// Baseline is the findings of an earlier scan. docs/formats.md describes its fields.
type Baseline struct {
	Version int `json:"version"`
	// Method is all that decided which line of a function was its finding.
	Method string `json:"method"`
	// Findings are those that the scan listed, to be worked down.
	Findings []Decision `json:"findings"`
	// Files have every finding, so that old code is not new when it rises into the list.
	Files map[string]BaselineFile `json:"files"`
}

// BaselineFile is a file as it was.
type BaselineFile struct {
	// Text is a hash of its text.
	Text         string   `json:"text"`
	Fingerprints []string `json:"fingerprints"`
	// Lines has the line behind each fingerprint. Older baselines lack it.
	Lines map[string]BaselineLine `json:"lines,omitempty"`
}

// BaselineLine finds a line again after a formatter has changed it.
type BaselineLine struct {
	Function string `json:"function,omitempty"`
	Code     string `json:"code"`
	Twin     Twin   `json:"twin,omitzero"`
	Peers    string `json:"peers,omitempty"`
}

func (w Workspace) readBaseline() (*Baseline, error) {
	var baseline Baseline
	stored, _ := w.decisionFile(baselineName)
	if err := stored.Read(&baseline); err != nil || baseline.Version == 0 {
		return nil, err
	}
	return &baseline, nil
}

// KeepBaseline replaces the baseline, and gives its path.
func (w Workspace) KeepBaseline(baseline Baseline) (path string, err error) {
	stored, err := w.writableFile(baselineName)
	if err != nil {
		return "", err
	}
	baseline.Version = stored.Version
	return stored.String(), stored.Write(baseline)
}
