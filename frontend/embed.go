// Package frontend holds the app's page, as Vite built it from src. It imports nothing else of bugmap.
package frontend

import (
	"embed"
	"io/fs"
)

//go:embed dist
var built embed.FS

// Bundle is the page's files, with index.html at the top.
func Bundle() fs.FS {
	bundle, _ := fs.Sub(built, "dist") // only an invalid name fails
	return bundle
}

// Icon is the app's icon, as a PNG.
func Icon() []byte {
	icon, _ := built.ReadFile("dist/appicon.png") // the bundle's test holds it to be there
	return icon
}
