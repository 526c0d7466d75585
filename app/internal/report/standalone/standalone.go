// Package standalone writes the app's page as one HTML file that holds its data, and may load nothing else. It imports
// frontend.
package standalone

import (
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"bugmap/frontend"
)

// Page is a file that is being written.
type Page struct {
	out    io.Writer
	packer *gzip.Writer
}

// Begin writes the whole bundle. That shows a report or lessons in place of the app, if data has the id "report" or
// "lessons".
func Begin(out io.Writer) (*Page, error) {
	bundle, err := head()
	if err == nil {
		_, err = fmt.Fprintf(out, "<!doctype html>\n<html lang=\"en\">\n<head>\n%s</head>\n<body>\n"+
			"<noscript>This page needs JavaScript.</noscript>\n", bundle)
	}
	return &Page{out, gzip.NewWriter(nil)}, err
}

// Add writes JSON as gzip in base64, which is small, and in which no text of a project's can end the element.
func (p *Page) Add(id string, data any) error {
	fmt.Fprintf(p.out, `<script type="application/gzip" id="%s">`, id)
	encoder := base64.NewEncoder(base64.StdEncoding, p.out)
	p.packer.Reset(encoder)
	err := cmp.Or(json.NewEncoder(p.packer).Encode(data), p.packer.Close(), encoder.Close())
	fmt.Fprint(p.out, "</script>\n")
	return err
}

// End adds the last data, and closes the document.
func (p *Page) End(id string, data any) error {
	err := p.Add(id, data)
	if err == nil {
		_, err = fmt.Fprint(p.out, "</body>\n</html>\n")
	}
	return err
}

func head() (string, error) {
	entries, err := fs.ReadDir(frontend.Bundle(), ".")
	if err != nil {
		return "", err
	}
	files, licences := map[string]string{}, ""
	for _, entry := range entries {
		content, err := fs.ReadFile(frontend.Bundle(), entry.Name())
		if err != nil {
			return "", err
		}
		files[entry.Name()] = string(content)
	}
	style := files["index.css"]
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".woff2") {
			style = strings.ReplaceAll(style, "/"+name, dataURL("font/woff2", files[name]))
		} else if strings.HasPrefix(name, "LICENSE") {
			licences += files[name] + "\n"
		}
	}
	// A module at a data URL has no folder to import from, so it imports by a name that the map gives.
	imports := fmt.Sprintf(`{"imports":{"editor":%q}}`, dataURL("text/javascript", files["editor.js"]))
	script := strings.ReplaceAll(files["index.js"], `"./editor.js"`, `"editor"`)
	hash := sha256.Sum256([]byte(imports))
	policy := "default-src 'none'; script-src data: 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'; " +
		"style-src 'unsafe-inline'; font-src data:; img-src data:; base-uri 'none'; form-action 'none'"
	return fmt.Sprintf(`<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="%s">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>bugmap</title>
<link rel="icon" href="%s">
<link rel="license" href="%s">
<style>%s</style>
<script type="importmap">%s</script>
<script type="module" src="%s"></script>
`, policy, dataURL("image/png", files["appicon.png"]), dataURL("text/plain", licences),
		style, imports, dataURL("text/javascript", script)), nil
}

func dataURL(kind, content string) string {
	return "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString([]byte(content))
}
