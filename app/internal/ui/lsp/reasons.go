package lsp

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, source.IsBlank), "\n\n")
}

func list(title string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return title + "\n- " + strings.Join(items, "\n- ")
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// quote shows code as it is, also in an editor that takes plain text for Markdown.
func quote(code string) string {
	fence := "`"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		code = " " + code + " "
	}
	return fence + report.Plain(code) + fence
}

func modelReasons(inspection *core.Inspection, finding core.Finding, rank int) string {
	summary := fmt.Sprintf("bugmap: %s, and #%d of %d in this file. Its score is %.3g.",
		nameOf(finding), rank, len(inspection.Scored.Findings), finding.Score)
	reliability := "No probe is in use, so the model's surprise alone ranks lines, which is weak."
	var methods []string
	for _, signal := range score.ModelSignals {
		if slices.Contains(inspection.Methods, signal.Method) {
			share := percent(signal.Of(finding.Shares))
			methods = append(methods, signal.Label+", "+share+": "+signal.Reason(signal.Of(finding.Evidence)))
		}
	}
	if slices.Contains(inspection.Methods, score.Fused) {
		reliability = "Most functions have no bug."
		if rates := inspection.RankRates; len(rates) > 0 && len(inspection.Scored.Units) == 0 {
			reliability = fmt.Sprintf(
				"When a function has a bug, its hottest line is the fault %s of the time. %s",
				percent(rates[0]),
				reliability,
			)
		}
	}
	if finding.ProjectWeight != nil && finding.ProjectWeight.Why != "" {
		summary += "\n" + sentence(finding.ProjectWeight.Why)
	}
	slip := ""
	if finding.Slip != nil {
		slip = "Possible slip: " + finding.Slip.Reason(quote) + ". No test has checked that."
	}
	return paragraphs(
		slip,
		summary+"\n"+reliability,
		list("Each method's share:", methods),
		list("What the model expected instead:", surprises(inspection, finding.Line.Line)),
	)
}

// surprises describes the tokens of code on a line where the reader most expected another.
func surprises(inspection *core.Inspection, line int) (texts []string) {
	const most = 3
	span := inspection.File.LineSpan(line)
	prose := slices.Concat(inspection.Outline.Comments, inspection.Outline.Docstrings)
	var tokens []score.Token
	for _, token := range inspection.Tokens {
		if token.End > span.Start && token.End <= span.End && !endsIn(token, prose) {
			tokens = append(tokens, token)
		}
	}
	slices.SortStableFunc(tokens, func(a, b score.Token) int { return cmp.Compare(b.Surprisal, a.Surprisal) })
	for _, token := range tokens {
		found := strings.TrimSpace(inspection.File.Slice(token.Span))
		expected := strings.TrimSpace(inspection.Expected(&token))
		// A token may be only a part of a character.
		if found != "" && expected != "" && found != expected && utf8.ValidString(found) &&
			utf8.ValidString(expected) &&
			len(texts) < most {
			texts = append(
				texts,
				fmt.Sprintf(
					"%s for %s, %s sure",
					quote(expected),
					quote(found),
					percent(math.Exp(float64(token.ExpectedLogProb))),
				),
			)
		}
	}
	return texts
}

func endsIn(token score.Token, spans []sdk.Span) bool {
	return slices.ContainsFunc(
		spans,
		func(span sdk.Span) bool { return span.Start < token.End && token.End <= span.End },
	)
}

func testReasons(line score.Line) string {
	weights := line.Tests.Weights
	var signals []string
	names := slices.Sorted(maps.Keys(weights))
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(weights[b], weights[a]) })
	for _, name := range names {
		if math.Abs(weights[name]) >= 0.05 {
			signals = append(signals, fmt.Sprintf("%s %+.1f", name, weights[name]))
		}
	}
	return paragraphs(
		fmt.Sprintf(
			"bugmap: the failing tests give this line a suspiciousness of %s.\n%s",
			percent(line.Score),
			sentence(line.Tests.Why),
		),
		list("What each signal adds to its log-odds:", signals),
	)
}

func sentence(text string) string {
	if text == "" {
		return ""
	}
	return strings.ToUpper(text[:1]) + report.Plain(text[1:]) + "."
}

func triageReasons(decision report.Review) string {
	if decision.Verdict == "" && decision.Comment == "" {
		return ""
	}
	text := "Triage: " + cmp.Or(string(decision.Verdict), "not marked")
	if decision.Comment != "" {
		text += ", " + quote(strings.Join(strings.Fields(decision.Comment), " "))
	}
	return text
}
