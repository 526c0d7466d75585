package jvm

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/sdk"
)

var (
	testFolderTag = regexp.MustCompile(`<testSourceDirectory>\s*(?:\$\{(?:project\.)?basedir\}/)?([^<$]*?)\s*</`)
	comment       = regexp.MustCompile(`(?s)<!--.*?-->`)
	moduleTag     = regexp.MustCompile(`<(?:module|subproject)>\s*([^<]*?)\s*</`)
)

// Detect implements [sdk.Runner].
func (*Maven) Detect(machine sdk.Machine, project sdk.Project) ([]sdk.Suite, error) {
	if len(project.Command) > 0 && !isMaven(project.Command[0]) {
		return nil, nil
	}
	var folders, testFolders, testFiles []string
	modules := map[string][]string{}
	isModule := map[string]bool{}
	for _, file := range project.Files {
		// A pom among a module's sources is a fixture or a template.
		if path.Base(file) != "pom.xml" || isFixture(file, project.Files) {
			continue
		}
		pom, err := machine.Read(file)
		if err != nil {
			return nil, err
		}
		folder := path.Dir(file)
		folders = append(folders, folder)
		testFolders = append(testFolders, path.Join(folder, "src/test"))
		pom = comment.ReplaceAll(pom, nil)
		if own := testFolderTag.FindSubmatch(pom); own != nil {
			testFolders = append(testFolders, path.Join(folder, paths.Slashed(string(own[1]))))
		}
		for _, named := range moduleTag.FindAllSubmatch(pom, -1) {
			module := path.Join(folder, strings.TrimSuffix(string(named[1]), "pom.xml"))
			if module != folder {
				modules[folder], isModule[module] = append(modules[folder], module), true
			}
		}
	}
	for _, folder := range testFolders {
		testFiles = append(testFiles, path.Join(paths.Escape(folder), "**"))
	}
	if len(project.Command) > 0 {
		testFiles = append(testFiles, "**/src/test/**")
		return []sdk.Suite{
			{Tool: "Maven", Folder: path.Clean(project.Folder), Command: project.Command, TestFiles: testFiles},
		}, nil
	}
	var suites []sdk.Suite
	for _, folder := range folders {
		if isModule[folder] || len(modules[folder]) == 0 && !hasTests(folder, testFolders, project.Files) {
			continue
		}
		program := "mvn"
		if slices.Contains(project.Files, path.Join(folder, "mvnw")) {
			program = "./mvnw"
		}
		suites = append(
			suites,
			sdk.Suite{Tool: "Maven", Folder: folder, Command: []string{program, "test"}, TestFiles: testFiles},
		)
	}
	return suites, nil
}

func isMaven(program string) bool {
	name := paths.Program(program)
	return name == "mvn" || name == "mvnw"
}

func isFixture(pom string, files []string) bool {
	for folder := path.Dir(pom); folder != "."; folder = path.Dir(folder) {
		if name := path.Base(
			folder,
		); (name == "src" || name == "target") &&
			slices.Contains(files, path.Join(folder, "../pom.xml")) {
			return true
		}
	}
	return false
}

func hasTests(folder string, testFolders, files []string) bool {
	return slices.ContainsFunc(testFolders, func(tests string) bool {
		return paths.Within(tests, folder) &&
			slices.ContainsFunc(files, func(file string) bool { return paths.Within(file, tests) })
	})
}
