package diagnose

import "bugmap/app/internal/spectrum"

// Line is a suspect as plain data, for measuring and for fitting the weights.
type Line struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	// Function is the first line of its function, or 0 outside any.
	Function int             `json:"function"`
	Code     string          `json:"-"`
	Counts   spectrum.Counts `json:"counts"`
	Signs    Signs           `json:"signs"`
}

// Lines gives every suspect.
func (c *Case) Lines() (lines []Line) {
	for _, s := range c.suspects {
		line := Line{s.file.Path, s.line, s.function().header(), s.file.code[s.line], c.countsOf(s), s.signs}
		for i, sign := range line.Signs {
			line.Signs[i] = round(sign)
		}
		lines = append(lines, line)
	}
	return lines
}

// FunctionAt gives what Line.Function would be for any line of a suspect file, and -1 for any other file.
func (c *Case) FunctionAt(path string, line int) int {
	if f := c.files[path]; f != nil && line < len(f.owners) {
		return function{f, f.owners[line]}.header()
	}
	return -1
}
