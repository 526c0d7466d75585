package report

import (
	"bufio"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"

	"bugmap/app/internal/project"
)

const (
	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	sarifRule   = "hot-line"
	// GitHubResultLimit is how many of a SARIF file's results GitHub keeps.
	GitHubResultLimit = 5000
)

type object = map[string]any

// asMessage keeps text from being read as a link or a placeholder (SARIF 3.11.5 and 3.11.6).
var asMessage = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func message(text string) object { return object{"text": asMessage.Replace(Plain(text))} }

// writeSARIF gives suppressed and fixed findings no results, as GitHub would open an alert for each.
func (r *Report) writeSARIF(out *bufio.Writer) error {
	notifications := []object{}
	for _, notice := range r.allNotices() {
		notifications = append(notifications, object{"level": "note", "message": message(notice)})
	}
	for _, skip := range r.Skipped {
		if skip.IsGap() {
			notifications = append(notifications, object{"level": "error", "message": message(skip.Error())})
		}
	}
	rule := object{
		"id": sarifRule, "name": "HotLine", "defaultConfiguration": object{"level": "note"},
		"shortDescription": message("A line that is worth a second look"),
		"fullDescription":  message(oneLine(r.caption())),
		"help": message("A high rank does not prove a bug. Read the line and its function. " +
			"If they are right, say why in a comment in the function that starts with bugmap:ignore, " +
			"or mark the finding as a false alarm in bugmap's app."),
		"properties": object{"precision": "low", "tags": []string{"correctness"}},
	}
	run := object{
		"tool": object{
			"driver": object{"name": "bugmap", "semanticVersion": r.Audit.Tool, "rules": []object{rule}},
		},
		"invocations": []object{
			{"executionSuccessful": r.Complete && r.HasScanned(), "toolExecutionNotifications": notifications},
		},
		"columnKind": "unicodeCodePoints",
		"results":    []object{},
		"properties": object{
			"model":        r.Model,
			"probe":        r.Probe,
			"probe_sha256": r.ProbeHash,
			"method":       r.Method,
			"audit":        r.Audit,
			"skipped":      r.Skipped,
		},
	}
	log := object{"$schema": sarifSchema, "version": "2.1.0", "runs": []object{run}}
	hashes := r.findingHashes()
	return writeJSONAround(
		out,
		log,
		"results",
		len(r.Findings),
		func(i int) any { return r.sarifResult(r.Findings[i], hashes[i]) },
	)
}

// HasScanned is false if no code was read, unless that is because none has changed.
func (r *Report) HasScanned() bool {
	return len(r.Files) > 0 || r.Audit != nil && r.Audit.IsOfChanges()
}

func (r *Report) sarifResult(f Finding, lineHash string) object {
	location := r.sarifLocation(
		f.Place(),
		object{"startLine": r.storedLine(f.Path, f.Line.Line), "endLine": r.storedLine(f.Path, f.EndLine)},
	)
	summary := fmt.Sprintf(
		"A hot %s%s, ranked %d of %s. %s",
		r.Unit,
		inFunction(f.Function)+f.Suffix(),
		f.Rank,
		count(r.Audit.Ranked, "finding"),
		f.why(),
	)
	if confidence := r.confidence(); confidence != nil && f.Rank == 1 {
		summary += " " + Plain(confidence.Summary)
	}
	result := object{
		"ruleId": sarifRule, "ruleIndex": 0, "level": "note", "rank": math.Round(min(f.Score, 1)*1e8) / 1e6,
		"message":             message(strings.Join(slices.Insert(f.remarks(), 0, summary), " · ")),
		"locations":           []object{location},
		"partialFingerprints": object{"bugmap/v1": f.Fingerprint, "primaryLocationLineHash": lineHash},
		"properties":          f,
	}
	if f.Verdict == project.Bug {
		result["level"] = "warning"
	}
	if f.Status != "" {
		result["baselineState"] = map[Status]string{New: "new", StillThere: "unchanged"}[f.Status]
	}
	const maxRelated = 100 // GitHub shows no more, and refuses a file with a thousand; the properties have all
	var related []object
	for i, place := range limit(f.Copies, maxRelated) {
		related = append(related, r.sarifLocation(place, object{"startLine": r.storedLine(place.Path, place.Line)}))
		related[i]["id"] = i + 1
		related[i]["message"] = message("A near-copy")
	}
	if related != nil {
		result["relatedLocations"] = related
	}
	return result
}

// storedLine differs from a line only in a notebook.
func (r *Report) storedLine(path string, line int) int {
	if file := r.Audit.Sources[path]; file != nil {
		return file.StoredLine(line)
	}
	return line
}

func (r *Report) sarifLocation(place Place, region object) object {
	uri := (&url.URL{Path: r.Audit.NameOf(place.Path)}).String()
	location := object{
		"physicalLocation": object{"artifactLocation": object{"uri": uri, "uriBaseId": "%SRCROOT%"}, "region": region},
	}
	if place.Function != "" {
		location["logicalLocations"] = []object{{"fullyQualifiedName": place.Function, "kind": "function"}}
	}
	return location
}
