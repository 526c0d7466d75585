package diagnose

import (
	"slices"

	"bugmap/app/internal/score"
	"bugmap/app/internal/score/spectrum"
)

// Scores hands facts to the scorer as they come, and has the latest ranking. Its candidates are the suspects, in their
// order.
type Scores struct {
	formula spectrum.Formula
	latest  *score.Ranking
}

// NewScores ranks the suspects by the facts alone.
func NewScores(facts *Facts, formula spectrum.Formula) *Scores {
	count := len(facts.Suspects)
	known := score.Facts{
		Tests: facts.testRuns(formula), Stack: make([]score.StackPlace, count), Changes: make([]score.Change, count),
		Readings: make([]*score.Line, count), Edits: make([]score.EditResults, count),
		Matches: facts.Matches, LineMatches: facts.LineMatches, Likenesses: facts.Likenesses, Past: facts.Past,
	}
	known.Candidates, known.Functions = facts.candidates()
	for i, s := range facts.Suspects {
		known.Stack[i] = score.StackPlace{Line: s.Frame, Function: s.FunctionFrame}
		known.Changes[i] = score.Change{Differs: s.Changed, Breaks: s.Breaks, IsNew: s.IsNew}
	}
	return &Scores{formula: formula, latest: score.Rank(known, score.WeightsFor(&known))}
}

func (f *Facts) testRuns(formula spectrum.Formula) *score.TestRuns {
	none := spectrum.Counts{OfFailing: len(f.Failing), OfPassing: len(f.Passing)}
	runs := &score.TestRuns{Formula: formula, Counts: slices.Repeat([]spectrum.Counts{none}, len(f.Suspects))}
	for _, t := range f.TestsAt(f.Failing) {
		runs.Failing = append(runs.Failing, score.FailingTest{
			Name: t.name(), File: t.File, Code: t.Code, Message: t.Message, Ran: t.Ran,
		})
		for _, s := range t.Ran {
			runs.Counts[s].Failing++
		}
	}
	for _, t := range f.TestsAt(f.Passing) {
		for _, s := range t.Ran {
			runs.Counts[s].Passing++
		}
	}
	return runs
}

// Latest is never changed.
func (s *Scores) Latest() *score.Ranking { return s.latest }

func (s *Scores) update(changed score.Need, change func(*score.Facts)) {
	facts := s.latest.Facts
	change(&facts)
	s.latest = s.latest.Update(facts, changed)
}

// SetTests takes the facts of [AddPassing].
func (s *Scores) SetTests(facts *Facts) {
	s.update(score.NeedsTests, func(f *score.Facts) { f.Tests = facts.testRuns(s.formula) })
}

// SetReadings takes the model's scores, by suspect.
func (s *Scores) SetReadings(readings []*score.Line) {
	s.update(score.NeedsReadings, func(f *score.Facts) { f.Readings = readings })
}

// SetEdits takes the results of edits, by suspect.
func (s *Scores) SetEdits(edits []score.EditResults) {
	s.update(score.NeedsEdits, func(f *score.Facts) { *f = f.WithEdits(edits) })
}

// Opinion is a writer's judgement of one run of some lines.
type Opinion struct {
	First, Last int
	score.Judgement
}

// SetOpinions takes a writer's judgements of a suspect file, in the order in which the lines ran, in place of any
// earlier ones. It reports false if they tell no block from another, as it judged them all wrong.
func (s *Scores) SetOpinions(file *File, opinions []Opinion) (tellApart bool) {
	tellApart = len(opinions) <= 1 || slices.ContainsFunc(opinions, func(o Opinion) bool { return o.Correct })
	judgements := make([]*score.JudgedLine, len(s.latest.Facts.Candidates))
	wrong := 0
	for _, opinion := range opinions {
		judgement := &score.JudgedLine{Judgement: opinion.Judgement}
		if !opinion.Correct && tellApart {
			wrong++
			judgement.WrongAs = wrong
		}
		for _, suspect := range file.SuspectsIn(opinion.First, opinion.Last) {
			earlier := judgements[suspect]
			if earlier == nil || earlier.WrongAs == 0 && judgement.WrongAs > 0 {
				judgements[suspect] = judgement
			}
		}
	}
	s.update(score.NeedsJudgements, func(f *score.Facts) { f.Judgements = judgements })
	return tellApart
}
