package toolchains

import (
	"path"
	"regexp"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/runners/internal/program"
	"bugmap/plugins/sdk"
)

// Gradle has a home that it can write to, with the user's downloads as a read-only cache.
type Gradle struct {
	sdk.Needs
	Program string
	// Downloads is the user's folder of dependencies.
	Downloads string
}

// FindGradle finds the one that the suite's command starts.
func FindGradle(machine sdk.Machine, setup sdk.Setup) (g Gradle, err error) {
	home := UserFolder(machine, "GRADLE_USER_HOME", ".gradle")
	g.Downloads = path.Join(home, "caches", "modules-2")
	g.Show = []string{g.Downloads}
	g.Env = []string{
		"GRADLE_USER_HOME=" + path.Join(setup.Cache, "gradle"),
		"GRADLE_RO_DEP_CACHE=" + path.Join(home, "caches"),
	}
	if javaHome := machine.Getenv("JAVA_HOME"); javaHome != "" {
		g.Show = append(g.Show, paths.Slashed(javaHome))
		g.Env = append(g.Env, "JAVA_HOME="+javaHome)
	} else {
		g.Show = append(g.Show, program.Folders(machine, setup, machine.Find("java"))...)
	}

	named := setup.Suite.Command[0]
	g.Program = paths.InCopy(setup, paths.Slashed(named))
	missing := sdk.Missing{Tool: "Gradle", Install: "sdk install gradle"}
	if !strings.Contains(g.Program, "/") {
		g.Program = machine.Find(named)
	} else if !paths.IsAbsolute(g.Program) {
		g.Program = path.Join(setup.Root, setup.Suite.Folder, g.Program)
	}
	if paths.Program(g.Program) == "gradlew" && setup.System != "windows" {
		missing = sdk.Missing{Tool: "the wrapper's Gradle", Install: named + " test"}
		g.Program, err = unwrap(machine, g.Program, home)
	}
	if g.Program == "" && err == nil {
		g.Missing = []sdk.Missing{missing}
	}
	g.Show = append(g.Show, program.Folders(machine, setup, g.Program)...)
	return g, err
}

var wrappedVersion = regexp.MustCompile(`(?m)^distributionUrl\s*=.*/([^/\s]+)\.zip`)

// unwrap gives the Gradle that a wrapper has downloaded, or "". In a new home the wrapper would try to again.
func unwrap(machine sdk.Machine, wrapper, home string) (string, error) {
	properties, err := machine.Read(path.Join(path.Dir(wrapper), "gradle/wrapper/gradle-wrapper.properties"))
	version := wrappedVersion.FindSubmatch(properties)
	if version == nil {
		return "", err
	}
	folder := path.Join(home, "wrapper", "dists", string(version[1]))
	found, err := machine.Run(sdk.Command{Args: []string{"find", folder, "-maxdepth", "4", "-path", "*/bin/gradle"}})
	script, _, _ := strings.Cut(string(found.Stdout), "\n")
	return script, err
}
