package lesson

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"bugmap/app/internal/source"
)

// pictureLimit is in bytes, for all the pictures of one page.
const pictureLimit = 32 << 20

// ReadNotes turns a file of Markdown into HTML that holds its pictures. Any HTML in it stays text.
func ReadNotes(name string) (string, error) {
	content, err := source.Location{Root: name, Path: name}.Bytes()
	if err != nil {
		return "", err
	}
	markdown := newMarkdown()
	notes := []byte(source.Decode(content))
	document := markdown.Parser().Parse(text.NewReader(notes))
	room := pictureLimit
	err = ast.Walk(document, func(node ast.Node, entering bool) (_ ast.WalkStatus, err error) {
		if image, isImage := node.(*ast.Image); isImage && entering {
			image.Destination, err = embed(filepath.Dir(name), string(image.Destination), &room)
		} else if heading, isHeading := node.(*ast.Heading); isHeading && entering {
			heading.Level = min(heading.Level+1, 6) // the page has the first
		}
		return ast.WalkContinue, err
	})
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	var html strings.Builder
	err = markdown.Renderer().Render(&html, notes, document)
	return html.String(), err
}

func newMarkdown() goldmark.Markdown {
	without := func(parsers []util.PrioritizedValue, unwanted any) []util.PrioritizedValue {
		return slices.DeleteFunc(parsers, func(p util.PrioritizedValue) bool { return p.Value == unwanted })
	}
	return goldmark.New(goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(without(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
		parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)), goldmark.WithExtensions(extension.Table, extension.Strikethrough))
}

func embed(folder, address string, room *int) ([]byte, error) {
	name, err := url.PathUnescape(address)
	if err != nil || strings.Contains(name, ":") || !filepath.IsLocal(name) {
		return nil, fmt.Errorf(
			"the picture %.80s must be a file in the folder of the notes, so that the page can hold it",
			address,
		)
	}
	content, err := source.Location{Root: folder, Name: name, Path: name}.BytesUpTo(pictureLimit)
	if err != nil {
		return nil, err
	}
	kind := http.DetectContentType(content)
	if !slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, kind) {
		return nil, fmt.Errorf("the picture %s is not a PNG, JPEG, GIF or WebP", name)
	}
	*room -= len(content)
	if *room < 0 {
		return nil, fmt.Errorf("its pictures come to over %d MiB", pictureLimit>>20)
	}
	return []byte("data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(content)), nil
}
