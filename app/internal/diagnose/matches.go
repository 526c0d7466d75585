package diagnose

import (
	"context"

	"bugmap/app/internal/score"
	"bugmap/app/internal/search"
)

// addIssueSuspects takes the functions that match a bug report best.
func (c *collector) addIssueSuspects(ctx context.Context) {
	const mostFunctions = 50
	if c.Issue == nil {
		return
	}
	for _, function := range c.Issue.Best(mostFunctions) {
		f := c.open(ctx, function.Path)
		for line := 1; f.has(line); line++ {
			if f.functions[line] == function.Index {
				c.addStatement(f, line)
			}
		}
	}
}

// addLikeSuspects takes the lines that resemble a known fault.
func (c *collector) addLikeSuspects(ctx context.Context) {
	for _, place := range c.Like {
		c.addStatement(c.open(ctx, place.Path), place.Line)
	}
}

// matchIssue records what the bug report has in common with the suspects, once they are all known.
func (c *collector) matchIssue() {
	if c.Issue == nil {
		return
	}
	c.notes = append(c.notes, c.Issue.Notes...)
	c.routineNotes = append(c.routineNotes, c.Issue.RoutineNotes...)
	candidates, functions := c.facts.candidates()
	c.facts.Matches = make([]score.Match, len(functions))
	for i, s := range c.facts.Suspects {
		place := search.Place{Path: s.Path, Line: s.Line}
		c.facts.Matches[candidates[i].Function] = c.Issue.MatchAt(place)
		c.facts.LineMatches = append(c.facts.LineMatches, c.Issue.LineMatchAt(place))
	}
}

// matchLike is matchIssue for the places that resemble a known fault.
func (c *collector) matchLike() {
	if c.Like == nil {
		return
	}
	c.facts.Likenesses = make([]score.Likeness, len(c.facts.Suspects))
	for _, place := range c.Like {
		if i, isSuspect := c.facts.Files[place.Path].SuspectAt(place.Line); isSuspect {
			c.facts.Likenesses[i] = place.Likeness
		}
	}
}
