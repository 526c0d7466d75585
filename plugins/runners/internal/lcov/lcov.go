// Package lcov reads line coverage in LCOV's tracefile format. It imports only the SDK.
package lcov

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"bugmap/plugins/sdk"
)

// IsReport reports whether a file is a tracefile that names any source.
func IsReport(content []byte) bool {
	return bytes.HasPrefix(withoutBOM(content), []byte("SF:")) || bytes.Contains(content, []byte("\nSF:"))
}

func withoutBOM(report []byte) []byte { return bytes.TrimPrefix(report, []byte("\ufeff")) }

// Parse gives the lines that ran, sorted, by the report's own names for files.
func Parse(report []byte) sdk.Lines {
	lines, file := sdk.Lines{}, ""
	for record := range strings.Lines(string(withoutBOM(report))) {
		switch kind, value, _ := strings.Cut(strings.TrimSpace(record), ":"); kind {
		case "SF":
			file = value
		case "end_of_record":
			file = ""
		case "DA": // line,count[,checksum]
			number, rest, _ := strings.Cut(value, ",")
			count, _, _ := strings.Cut(rest, ",")
			// Some tools write large counts with an exponent.
			times, _ := strconv.ParseFloat(count, 64)
			if line, _ := strconv.Atoi(number); file != "" && line > 0 && times > 0 {
				lines[file] = append(lines[file], line)
			}
		}
	}
	for file, numbers := range lines {
		slices.Sort(numbers)
		lines[file] = slices.Compact(numbers)
	}
	return lines
}
