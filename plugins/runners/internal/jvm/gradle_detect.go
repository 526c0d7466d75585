package jvm

import (
	"path"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/sdk"
)

var gradleTestFiles = []string{"**/src/{test,testFixtures,*Test}/**"}

// Detect implements [sdk.Runner]. A project that has a pom too is left to Maven, unless the user asks for Gradle.
func (*Gradle) Detect(_ sdk.Machine, project sdk.Project) ([]sdk.Suite, error) {
	if len(project.Command) > 0 {
		name := paths.Program(project.Command[0])
		if name != "gradle" && name != "gradlew" {
			return nil, nil
		}
		return []sdk.Suite{gradleSuite(path.Clean(project.Folder), project.Command)}, nil
	}
	var builds []string
	for _, file := range project.Files {
		name := strings.TrimSuffix(path.Base(file), ".kts")
		if (name == "build.gradle" || name == "settings.gradle") && !slices.Contains(builds, path.Dir(file)) {
			builds = append(builds, path.Dir(file))
		}
	}
	var suites []sdk.Suite
	for _, folder := range builds {
		has := func(name string) bool { return slices.Contains(project.Files, path.Join(folder, name)) }
		isInner := slices.ContainsFunc(
			builds,
			func(outer string) bool { return outer != folder && paths.Within(folder, outer) },
		)
		hasTests := slices.ContainsFunc(project.Files, func(file string) bool {
			return paths.Within(file, folder) && strings.Contains("/"+file, "/src/test/")
		})
		if isInner || !hasTests || has("pom.xml") {
			continue
		}
		program := "gradle"
		if has("gradlew") {
			program = "./gradlew"
		}
		suites = append(suites, gradleSuite(folder, []string{program, "test"}))
	}
	return suites, nil
}

func gradleSuite(folder string, command []string) sdk.Suite {
	return sdk.Suite{Tool: "Gradle", Folder: folder, Command: command, TestFiles: gradleTestFiles}
}
