// Package client compiles its own copy of a generic method.
package client

import "example.com/traced/cases"

func Greet() {
	new(cases.Stack[string]).Push("hello")
}
