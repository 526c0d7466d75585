// Package desktop shows the app's page in a window of its own, through Wails. It imports web and
// frontend.
//
// Wails links the system's web view, so it is only in builds with the tags that `wails build` and
// `wails dev` set. Any other build stays one that Go alone can make.
package desktop
