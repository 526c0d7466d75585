// Package examples holds small projects that each have one bug, for first use and for teaching.
//
// It exports nothing. Its tests keep answers.json true to the projects.
package examples
