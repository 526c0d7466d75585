package ctest

import (
	"path"
	"regexp"
	"slices"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/sdk"
)

var enablesTesting = regexp.MustCompile(`(?im)^\s*(enable_testing\s*\(|include\s*\(\s*CTest\s*\))`)

var testPatterns = []string{
	"**/{test,tests,Test,Tests,testing,unittest,unittests,unit_tests}/**",
	"**/{test,tests,test_*,test-*,*_test,*-test,*.test,*_tests,*_unittest,*Test,*Tests}.{c,cc,cpp,cxx,h,hh,hpp}",
	"**/{googletest,gtest,gmock,Catch2,catch2,doctest,_deps}/**",
	"**/{catch,catch_amalgamated,doctest,unity}.{c,cpp,h,hpp}",
}

// Detect implements [sdk.Runner].
func (*Runner) Detect(machine sdk.Machine, project sdk.Project) ([]sdk.Suite, error) {
	asked := len(project.Command) > 0
	if asked && paths.Program(project.Command[0]) != "ctest" {
		return nil, nil
	}
	tops, tested, err := findTops(machine, project.Files)
	if err != nil {
		return nil, err
	}
	if !asked {
		var suites []sdk.Suite
		for _, top := range tested {
			suites = append(suites, newSuite(top, []string{"ctest", "--test-dir", "build"}, path.Join(top, "build")))
		}
		return suites, nil
	}
	if tops = append(tested, tops...); len(tops) == 0 {
		return nil, nil
	}
	testFolder := paths.Slashed(parseInvocation(project.Command[1:]).testFolder)
	if !paths.IsAbsolute(testFolder) {
		testFolder = path.Join(".", project.Folder, testFolder)
	}
	nearest := slices.IndexFunc(tops, func(top string) bool { return paths.Within(testFolder, top) })
	if nearest < 0 {
		nearest = slices.IndexFunc(tops, func(top string) bool { return paths.Within(project.Folder, top) })
	}
	return []sdk.Suite{newSuite(tops[max(nearest, 0)], project.Command, testFolder)}, nil
}

func newSuite(top string, command []string, testFolder string) sdk.Suite {
	suite := sdk.Suite{Tool: "CTest", Folder: top, Command: command, Options: map[string]string{"test-dir": testFolder}}
	for _, pattern := range testPatterns {
		suite.TestFiles = append(suite.TestFiles, path.Join(paths.Escape(top), pattern))
	}
	return suite
}

// findTops gives the folders whose CMakeLists.txt has none above it, and those of them that enable testing.
func findTops(machine sdk.Machine, files []string) (tops, tested []string, err error) {
	for _, file := range files {
		if path.Base(file) == "CMakeLists.txt" {
			tops = append(tops, path.Dir(file))
		}
	}
	all := slices.Clone(tops)
	tops = slices.DeleteFunc(tops, func(folder string) bool {
		return slices.ContainsFunc(
			all,
			func(other string) bool { return other != folder && paths.Within(folder, other) },
		)
	})
	for _, top := range tops {
		for _, file := range files {
			if !paths.Within(file, top) || path.Base(file) != "CMakeLists.txt" && path.Ext(file) != ".cmake" {
				continue
			}
			script, err := machine.Read(file)
			if err != nil {
				return nil, nil, err
			}
			if enablesTesting.Match(script) {
				tested = append(tested, top)
				break
			}
		}
	}
	return tops, tested, nil
}
