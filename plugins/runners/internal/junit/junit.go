// Package junit reads test reports in JUnit's XML, as the many tools that write it do. Of bugmap it imports only the SDK.
package junit

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"bugmap/plugins/sdk"
)

// Case is one test of a report.
type Case struct {
	Class, Name, File string
	Outcome           sdk.Outcome
	Seconds           float64
	// Message and Trace are those of its failure, and Output is what it printed.
	Message, Trace, Output string
}

type problem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

type element struct {
	Class    string    `xml:"classname,attr"`
	Name     string    `xml:"name,attr"`
	File     string    `xml:"file,attr"`
	Time     string    `xml:"time,attr"`
	Status   string    `xml:"status,attr"`
	Failures []problem `xml:"failure"`
	Errors   []problem `xml:"error"`
	Skipped  *problem  `xml:"skipped"`
	Stdout   string    `xml:"system-out"`
	Stderr   string    `xml:"system-err"`
}

// IsReport tells a report from other XML.
func IsReport(content []byte) bool {
	content = withoutMark(content)
	return bytes.Contains(content, []byte("<testsuite")) || bytes.Contains(content, []byte("<testcase"))
}

// Parse gives the cases of a report. With an error, it still gives those that came before it.
func Parse(report []byte) (cases []Case, err error) {
	report, err = asUTF8(report)
	if err != nil {
		return nil, err
	}
	// Tools copy colour codes and stray bytes into their reports, though XML forbids them.
	decoder := xml.NewDecoder(bytes.NewReader(bytes.Map(legal, report)))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return cases, nil
		} else if err != nil {
			return cases, err
		}
		if start, _ := token.(xml.StartElement); start.Name.Local == "testcase" {
			var e element
			if err := decoder.DecodeElement(&e, &start); err != nil {
				return cases, err
			}
			cases = append(cases, e.toCase())
		}
	}
}

// withoutMark decodes a text that has a byte order mark.
func withoutMark(content []byte) []byte {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content) // it replaces what it cannot read
	return decoded
}

var declaredEncoding = regexp.MustCompile(`^<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)`)

// asUTF8 goes by a byte order mark, and else by the declaration. A declaration that can be read as ASCII is not in
// UTF-16, whatever it says, as .NET's writers do.
func asUTF8(report []byte) ([]byte, error) {
	declared := declaredEncoding.FindSubmatch(report)
	if declared == nil || bytes.HasPrefix(bytes.ToLower(declared[1]), []byte("utf")) {
		return withoutMark(report), nil
	}
	encoding, err := htmlindex.Get(string(declared[1]))
	if err != nil {
		return nil, fmt.Errorf("its encoding, %s, is not known", declared[1])
	}
	return encoding.NewDecoder().Bytes(report)
}

func legal(c rune) rune {
	if c < ' ' && c != '\t' && c != '\n' && c != '\r' || c == 0xFFFE || c == 0xFFFF {
		return -1
	}
	return c
}

func (e element) toCase() Case {
	c := Case{
		Class:   e.Class,
		Name:    e.Name,
		File:    e.File,
		Outcome: sdk.Passed,
		Output:  strings.TrimSpace(e.Stdout + "\n" + e.Stderr),
	}
	if seconds, err := strconv.ParseFloat(
		strings.ReplaceAll(e.Time, ",", ""),
		64,
	); err == nil && seconds > 0 &&
		seconds < 1e9 {
		c.Seconds = seconds
	}
	if e.Skipped != nil || e.Status == "notrun" || e.Status == "disabled" {
		c.Outcome = sdk.Skipped
		return c
	}
	for _, p := range append(e.Failures, e.Errors...) {
		text := strings.TrimSpace(p.Text)
		firstLine, _, _ := strings.Cut(text, "\n")
		c.Outcome = sdk.Failed
		c.Message = cmp.Or(c.Message, p.Message, firstLine, p.Type, "failed with no message")
		c.Trace = strings.TrimSpace(c.Trace + "\n" + text)
	}
	return c
}
