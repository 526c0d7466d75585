//go:build ignore

// Package flush is laid over a package's external tests when they are built for coverage. Go writes no profile when
// a test panics, so this writes one on the way down. It must compile under any version that a go.mod may name, and
// its names must not clash with the tests' own.
package flush

import (
	bugmapos "os"
	bugmaptesting "testing"
	bugmaptime "time"
	_ "unsafe" // for go:linkname
)

//go:linkname bugmapTests main.tests
var bugmapTests []bugmaptesting.InternalTest

//go:linkname bugmapFuzzTargets main.fuzzTargets
var bugmapFuzzTargets []bugmaptesting.InternalFuzzTarget

//go:linkname bugmapExamples main.examples
var bugmapExamples []bugmaptesting.InternalExample

//go:linkname bugmapWriteProfile testing.coverReport
func bugmapWriteProfile()

func init() {
	for i := range bugmapTests {
		test := bugmapTests[i].F
		bugmapTests[i].F = func(t *bugmaptesting.T) {
			bugmapGuard(t)
			bugmapRun(func() { test(t) })
		}
	}
	for i := range bugmapFuzzTargets {
		target := bugmapFuzzTargets[i].Fn
		bugmapFuzzTargets[i].Fn = func(f *bugmaptesting.F) {
			bugmapGuard(f)
			bugmapRun(func() { target(f) })
		}
	}
	for i := range bugmapExamples {
		example := bugmapExamples[i].F
		bugmapExamples[i].F = func() {
			bugmapSample()
			bugmapRun(example)
		}
	}
}

// bugmapRun sees a panic in the test itself, whose cleanups run before it counts as failed.
func bugmapRun(test func()) {
	returned := false
	defer func() {
		if !returned {
			bugmapWriteProfile()
		}
	}()
	test()
	returned = true
}

// bugmapGuard relies on a panic in any subtest failing the test and running its cleanups.
func bugmapGuard(t bugmaptesting.TB) {
	bugmapSample()
	t.Cleanup(func() {
		if t.Failed() {
			bugmapWriteProfile()
		}
	})
}

// bugmapSample keeps a recent profile, on request, for crashes that run no more Go code, such as a stack overflow.
func bugmapSample() {
	profile := bugmapos.Getenv("BUGMAP_SAMPLED_PROFILE")
	if profile == "" {
		return
	}
	go func() {
		for {
			bugmapWriteProfile()
			_ = bugmapos.Rename(profile, profile+".sample")
			bugmaptime.Sleep(bugmaptime.Millisecond)
		}
	}()
}
