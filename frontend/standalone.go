package frontend

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io/fs"
	"strings"
)

// StandaloneHead is the head of a page that holds the whole bundle, and may load nothing else. With an element whose
// id is "report", the bundle shows that in place of the app.
func StandaloneHead() (string, error) {
	entries, err := fs.ReadDir(Bundle(), ".")
	if err != nil {
		return "", err
	}
	files, licences := map[string]string{}, ""
	for _, entry := range entries {
		content, err := fs.ReadFile(Bundle(), entry.Name())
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
	return fmt.Sprintf(`<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src data: 'sha256-%s'; style-src data: 'unsafe-inline'; font-src data:; img-src data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>bugmap report</title>
<link rel="icon" href="%s">
<link rel="license" href="%s">
<link rel="stylesheet" href="%s">
<script type="importmap">%s</script>
<script type="module" src="%s"></script>
`, base64.StdEncoding.EncodeToString(hash[:]), dataURL("image/png", files["appicon.png"]), dataURL("text/plain", licences),
		dataURL("text/css", style), imports, dataURL("text/javascript", script)), nil
}

func dataURL(kind, content string) string {
	return "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString([]byte(content))
}
