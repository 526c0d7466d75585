package issues

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"

	"bugmap/app/internal/core"
	"bugmap/app/internal/score"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// TraceTrial is the ranking by the stack trace of one report, without its words.
type TraceTrial struct {
	Repository string
	Facts      score.Facts
	// Faulty has the indexes of the faulty candidates. It is empty if the fix is in no function of the trace.
	Faulty []int
}

// RunTraces ranks by each report that has a frame in its project, as a scan with --trace does.
func RunTraces(ctx context.Context, c *core.Core, cases []Case) (trials []TraceTrial, leftOut []LeftOut, err error) {
	leftOut, err = eachCase(ctx, c, cases, func(int, int) {}, func(r *repository, one Case, before *tree) error {
		ranking, err := r.rankByTrace(ctx, one, before)
		if err != nil || ranking == nil || !ranking.HasSuspects() {
			return err
		}
		f, err := one.fault(ctx, r.host, before)
		if err != nil {
			return err
		}
		trial := TraceTrial{Repository: one.Repository, Facts: ranking.Scores.Facts}
		for i, suspect := range ranking.Facts.Suspects {
			if slices.Contains(f.lines[suspect.Path], suspect.Line) {
				trial.Faulty = append(trial.Faulty, i)
			}
		}
		trials = append(trials, trial)
		return nil
	})
	return trials, leftOut, err
}

// rankByTrace writes out only the files that the trace passes through, and those that mark packages. It gives nil if
// the trace has no frame in the project.
func (r *repository) rankByTrace(ctx context.Context, c Case, before *tree) (ranking *core.Ranking, err error) {
	frames, err := r.listed(before).Frames(ctx, r.host, c.Report, func(string) {})
	if err != nil || len(frames) == 0 {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "bugmap-trace-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	project := filepath.Join(folder, filepath.Base(r.repository.Top))
	packageFiles := r.host.Conventions().PackageFiles
	for _, name := range before.paths {
		isInTrace := slices.ContainsFunc(frames, func(frame sdk.Frame) bool { return frame.File == name })
		if !isInTrace && !slices.Contains(packageFiles, path.Base(name)) {
			continue
		}
		if err := before.write(name, project); err != nil {
			return nil, err
		}
	}
	plan, err := r.core.Plan(ctx, core.TestRequest{Here: project, Trace: c.Report})
	if err != nil {
		return nil, err
	}
	defer plan.Close()
	diagnosis, err := plan.Diagnose(ctx, core.DiagnoseOptions{NoTests: true})
	if err != nil {
		return nil, err
	}
	err = diagnosis.Refine(ctx)
	return diagnosis.Ranking(), errors.Join(err, diagnosis.Close())
}

// listed gives a tree as the project that a trace's frames are placed in.
func (r *repository) listed(files *tree) testrun.Project {
	listed := testrun.Project{Root: r.repository.Top}
	listed.Folder = "."
	listed.Files = files.paths
	return listed
}
