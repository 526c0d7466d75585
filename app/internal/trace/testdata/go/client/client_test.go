package client_test

import (
	"testing"

	"example.com/traced/cases"
	"example.com/traced/client"
)

func TestPush(t *testing.T) {
	client.Greet()
	new(cases.Stack[int]).Push(4)
}
