package maven

import (
	"bugmap/plugins/runners/internal/paths"

	"path"
	"regexp"
	"slices"
	"strings"

	"bugmap/plugins/sdk"
)

var (
	testFolderTag = regexp.MustCompile(`<testSourceDirectory>\s*(?:\$\{(?:project\.)?basedir\}/)?([^<$]*?)\s*</`)
	moduleTag     = regexp.MustCompile(`<(?:module|subproject)>\s*([^<]*?)\s*</`)
)

// Detect implements [sdk.Runner].
func (*Runner) Detect(machine sdk.Machine, project sdk.Project) ([]sdk.Suite, error) {
	if len(project.Command) > 0 && !isMaven(project.Command[0]) {
		return nil, nil
	}
	var folders, testFiles []string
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
		testFiles = append(testFiles, path.Join(folder, "src/test/**"))
		if own := testFolderTag.FindSubmatch(pom); own != nil {
			testFiles = append(testFiles, path.Join(folder, string(own[1]), "**"))
		}
		for _, named := range moduleTag.FindAllSubmatch(pom, -1) {
			module := path.Join(folder, strings.TrimSuffix(string(named[1]), "pom.xml"))
			if module != folder {
				modules[folder], isModule[module] = append(modules[folder], module), true
			}
		}
	}
	if len(project.Command) > 0 {
		testFiles = append(testFiles, "**/src/test/**")
		return []sdk.Suite{{Tool: "Maven", Folder: path.Clean(project.Folder), Command: project.Command, TestFiles: testFiles}}, nil
	}
	var suites []sdk.Suite
	for _, folder := range folders {
		if isModule[folder] || len(modules[folder]) == 0 && !hasTests(folder, testFiles, project.Files) {
			continue
		}
		program := "mvn"
		if slices.Contains(project.Files, path.Join(folder, "mvnw")) {
			program = "./mvnw"
		}
		suites = append(suites, sdk.Suite{Tool: "Maven", Folder: folder, Command: []string{program, "test"}, TestFiles: testFiles})
	}
	return suites, nil
}

func isMaven(program string) bool {
	name := strings.TrimSuffix(path.Base(paths.Slashed(program)), ".cmd")
	return name == "mvn" || name == "mvnw"
}

func isFixture(pom string, files []string) bool {
	for folder := path.Dir(pom); folder != "."; folder = path.Dir(folder) {
		if name := path.Base(folder); (name == "src" || name == "target") && slices.Contains(files, path.Join(folder, "../pom.xml")) {
			return true
		}
	}
	return false
}

func hasTests(folder string, patterns, files []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		prefix := strings.TrimSuffix(pattern, "**")
		return paths.Within(prefix, folder) && slices.ContainsFunc(files, func(file string) bool { return strings.HasPrefix(file, prefix) })
	})
}
