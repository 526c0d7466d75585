package workbench

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/evidence"
	"bugmap/app/internal/locate"
	"bugmap/app/internal/source"
)

// padLimit is some 3,000 lines, and half a minute of reading on a laptop.
const padLimit = 128 << 10

// Subject is a file of the project, or with Text the scratch pad, whose Path only says the language.
type Subject struct {
	Path string  `json:"path"`
	Text *string `json:"text"`
	// Witness is by default the one that ranks the project.
	Witness evidence.Method `json:"witness"`
}

// witnessesOf lists what an engine can rank by, the best first, and gives the rates of that one's ranks.
func witnessesOf(eng *engine.Engine) ([]evidence.Method, []float64) {
	if eng.Probe() == nil {
		return []evidence.Method{evidence.Surprisal}, nil
	}
	return []evidence.Method{evidence.Fused, evidence.Head, evidence.BAP, evidence.Surprisal}, eng.Probe().Calibration.RankRates
}

// Read gives the text of a file at once, while its heatmap may have to wait for the reader.
func (w *Workbench) Read(_ context.Context, path string) (string, error) {
	e, err := w.entryAt(path)
	if err != nil {
		return "", err
	}
	file, skip := e.location.Read()
	if file == nil {
		return "", locate.Skipped{Skip: skip}
	}
	return file.Text, nil
}

// Inspect scores one text, between two batches of any scan that is running.
func (w *Workbench) Inspect(ctx context.Context, subject Subject) (*Heatmap, error) {
	e, err := w.entryOf(subject)
	if err != nil {
		return nil, err
	}
	heatmap, main, err := w.inspect(ctx, e.location, subject.Witness)
	if main != nil && subject.Text == nil && len(heatmap.Lines) > 0 { // the scan may be far from it
		if p := locked(w, func() *openProject { return w.project }); p.weights.apply(e.location, main.File, &main.Scored) {
			w.settle(e, scored, main.Scored.Notes, p.findingsIn(ctx, main.File, main.Scored))
		}
	}
	return heatmap, err
}

// inspect gives the inspection too, if the witness is the one that ranks the project.
func (w *Workbench) inspect(ctx context.Context, location source.Location, witness evidence.Method) (heatmap *Heatmap, main *locate.Inspection, err error) {
	err = w.runJob(ctx, func(ctx context.Context) error {
		return w.use(ctx, func(ctx context.Context, eng *engine.Engine, yield func()) error {
			witnesses, _ := witnessesOf(eng)
			options := w.locateOptions(func(_, _ int64) { yield() })
			if options.Method = cmp.Or(witness, witnesses[0]); !slices.Contains(witnesses, options.Method) {
				return fmt.Errorf("this reader has no witness %q", witness)
			}
			inspection, err := locate.Inspect(ctx, eng, location, options)
			if err != nil {
				return err
			}
			heatmap = &Heatmap{inspection.File.Text, rankLines(inspection), unitsOf(inspection), tokensOf(inspection, eng, options.Method)}
			if options.Method == witnesses[0] {
				main = inspection
			}
			return nil
		})
	})
	return heatmap, main, err
}

func (w *Workbench) entryOf(subject Subject) (*entry, error) {
	switch {
	case subject.Text == nil:
		return w.entryAt(subject.Path)
	case len(*subject.Text) > padLimit:
		return nil, fmt.Errorf("the scratch pad scores up to %d KiB: save this in a folder, and open that", padLimit>>10)
	}
	return &entry{location: source.Location{Path: subject.Path, Text: *subject.Text}}, nil
}
