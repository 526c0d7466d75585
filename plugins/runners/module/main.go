//go:build wasip1

// Command module is the built-in runners, as one WASI module: each would otherwise carry its own Go runtime.
package main

import (
	"bugmap/plugins/runners/internal/cargo"
	"bugmap/plugins/runners/internal/command"
	"bugmap/plugins/runners/internal/ctest"
	"bugmap/plugins/runners/internal/gotest"
	"bugmap/plugins/runners/internal/jvm"
	"bugmap/plugins/runners/internal/node"
	"bugmap/plugins/runners/internal/python"
	"bugmap/plugins/sdk"
)

func main() {
	sdk.Runners{
		"command": new(command.Runner), "ctest": new(ctest.Runner), "go-test": new(gotest.Runner),
		"cargo": new(cargo.Runner), "gradle": new(jvm.Gradle), "maven": new(jvm.Maven),
		"node-test": new(node.Runner), "python-test": new(python.Runner),
	}.Main()
}
