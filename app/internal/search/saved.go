package search

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/emersion/go-message"
	"github.com/emersion/go-message/mail"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/net/html/charset"
)

// This file reads a report that was saved as an e-mail or as a web page.

func init() { message.CharsetReader = charset.NewReaderLabel }

var (
	// leadingHeaders matches the lines at the start of a text that look like an e-mail's headers.
	leadingHeaders = regexp.MustCompile(`\A(([\w-]+:|[ \t]).*\n)*`)
	mimeHeader     = regexp.MustCompile(`(?im)^(mime-version|content-transfer-encoding):`)
	senderHeader   = regexp.MustCompile(`(?im)^from:`)
	// wholePage needs both ends, as a report may start with a tag that it is about.
	wholePage = regexp.MustCompile(`(?is)\A\s*<(!doctype html|html[\s>]).*</html>\s*(<!--.*-->\s*)?\z`)
	// escapedQuotes are the sign of a line that was copied from a page's source. One alone may be what a report is about.
	escapedQuotes = regexp.MustCompile(`(?m)^.*&(quot|#34|#39|#x27);.*&(quot|#34|#39|#x27);.*$`)
	spaces        = regexp.MustCompile(`\s+`)
)

// ErrNotText is for a report with NUL bytes.
var ErrNotText = errors.New("the report is not text, or is UTF-16 with no byte order mark: save it as UTF-8")

// Decode gives the text of a report, as its reader would see it.
func Decode(report string) (string, error) {
	switch {
	case len(report) > IssueLimit:
		return "", ErrTooLong
	case strings.Count(report, "\x00") > len(report)/10:
		return "", ErrNotText
	case isMail(report):
		text, err := textOfMail(report)
		if err != nil {
			return "", fmt.Errorf("the report is an e-mail that cannot be read, so paste its text: %w", err)
		}
		return text, nil
	case wholePage.MatchString(report):
		return textOfPage(report)
	}
	return escapedQuotes.ReplaceAllStringFunc(report, html.UnescapeString), nil
}

func isMail(report string) bool {
	headers := leadingHeaders.FindString(report)
	return mimeHeader.MatchString(headers) && senderHeader.MatchString(headers)
}

// textOfMail gives the subject, and the parts that are text, such as an attached log. HTML serves only if the mail has no
// plain text of its own.
func textOfMail(saved string) (string, error) {
	reader, err := mail.CreateReader(strings.NewReader(saved))
	if err != nil {
		return "", err
	}
	subject, err := reader.Header.Subject()
	if err != nil {
		return "", err
	}
	var plain, page, attached strings.Builder
	for {
		part, err := reader.NextPart()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return "", err
		}
		_, isAttached := part.Header.(*mail.AttachmentHeader)
		kind := strings.ToLower(part.Header.Get("Content-Type"))
		var into *strings.Builder
		switch {
		case kind != "" && !strings.HasPrefix(kind, "text/"):
			continue
		case strings.HasPrefix(kind, "text/html"):
			into = &page
		case isAttached:
			into = &attached
		default:
			into = &plain
		}
		if _, err := io.Copy(into, part.Body); err != nil {
			return "", err
		}
		into.WriteString("\n")
	}
	body := plain.String()
	if body == "" {
		body, err = textOfPage(page.String())
	}
	return strings.ReplaceAll(subject+"\n\n"+body+attached.String(), "\r\n", "\n"), err
}

// textOfPage marks code as Markdown does.
func textOfPage(page string) (string, error) {
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		return "", fmt.Errorf("the report is a web page that cannot be read, so paste its text: %w", err)
	}
	var text strings.Builder
	writeNode(&text, root, false)
	return text.String(), nil
}

func writeNode(text *strings.Builder, node *html.Node, isPreformatted bool) {
	mark := ""
	switch node.DataAtom {
	case atom.Script, atom.Style, atom.Template, atom.Nav, atom.Footer, atom.Button, atom.Svg:
		return
	case atom.Pre:
		mark = "\n```\n"
		isPreformatted = true
	case atom.Code:
		if !isPreformatted {
			mark = "`"
		}
	case atom.Td, atom.Th:
		mark = " "
	case atom.Title, atom.P, atom.Div, atom.Br, atom.Li, atom.Tr, atom.H1, atom.H2, atom.H3, atom.H4, atom.Blockquote:
		mark = "\n"
	}
	text.WriteString(mark)
	if node.Type == html.TextNode && isPreformatted {
		text.WriteString(node.Data)
	} else if node.Type == html.TextNode {
		text.WriteString(spaces.ReplaceAllString(node.Data, " "))
	}
	for child := range node.ChildNodes() {
		writeNode(text, child, isPreformatted)
	}
	if node.FirstChild != nil {
		text.WriteString(mark)
	}
}
