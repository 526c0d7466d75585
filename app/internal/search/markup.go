package search

import (
	"encoding/json"
	"regexp"
	"strings"

	"bugmap/app/internal/source"
)

var (
	// codeOrComment matches code in backticks too, so that no comment is found inside that.
	codeOrComment = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`|<!--.*?-->")
	htmlTag       = regexp.MustCompile(
		`(?i)</?(details|summary|img|br|p|pre|code|b|a)(\s+open|\s+[\w-]+=("[^"]*"|'[^']*'|[^\s>]+))*\s*/?>`,
	)
	link = regexp.MustCompile(`https?://[^\s)>\]]+`)
	// linkedFile is the end of a link to a source file, with any line.
	linkedFile = regexp.MustCompile(`/(?:blob|blame|tree|src)/[^/]+/(\S+)`)
	// unspacedScript is text of the languages that put no space before or after a name.
	unspacedScript = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}ー]+`)
	// jsonString has a colon after it if it is a key.
	jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"(\s*:)?`)
)

// plainText takes out escapes, colours, HTML and links, which would hide a report's words or add others.
func plainText(report string) string {
	var decoded strings.Builder
	for line := range strings.Lines(report) {
		decoded.WriteString(decodeJSON(line))
	}
	text := source.WithoutColours(decoded.String())
	text = htmlTag.ReplaceAllString(withoutComments(text), " ")
	return link.ReplaceAllStringFunc(spaceOutScripts(text), keepLinkedFile)
}

func spaceOutScripts(text string) string { return unspacedScript.ReplaceAllString(text, " $0 ") }

// decodeJSON gives the strings of a line that ends in a JSON object with escapes, as a log's does. It keeps any other.
func decodeJSON(line string) string {
	start := strings.IndexByte(line, '{')
	if start < 0 || !strings.Contains(line, `\`) || !json.Valid([]byte(line[start:])) {
		return line
	}
	values := []string{line[:start]}
	for _, quoted := range jsonString.FindAllString(line[start:], -1) {
		var value string
		err := json.Unmarshal([]byte(quoted), &value)
		if err == nil { // else it is a key
			values = append(values, value)
		}
	}
	return strings.Join(values, "\n") + "\n"
}

// withoutComments looks no further than the last end of a comment. Past it, each start would cost a search of all the rest.
func withoutComments(text string) string {
	const commentEnd = "-->"
	last := strings.LastIndex(text, commentEnd)
	if last < 0 {
		return text
	}
	end := last + len(commentEnd)
	return codeOrComment.ReplaceAllStringFunc(text[:end], keepCode) + text[end:]
}

func keepCode(found string) string {
	if strings.HasPrefix(found, "`") {
		return found
	}
	return " "
}

func keepLinkedFile(address string) string {
	if found := linkedFile.FindStringSubmatch(address); found != nil {
		return found[1]
	}
	return ""
}
