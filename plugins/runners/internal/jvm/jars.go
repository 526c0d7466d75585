package jvm

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bugmap/plugins/sdk"
)

// library has the jars that bugmap may add to a class path: those of Maven's local repository, or Gradle's own.
type library struct {
	jars    []string
	missing []sdk.Missing
}

// newest gives the latest version of GROUP:ARTIFACT that is present and fits, and its jar.
func (l *library) newest(coordinates string, fits func(version string) bool) (version, jar string) {
	_, artifact, _ := strings.Cut(coordinates, ":")
	for _, candidate := range l.jars {
		found := versionOn([]string{candidate}, artifact)
		if found != "" && fits(found) && (version == "" || compareVersions(found, version) > 0) {
			version = found
			jar = candidate
		}
	}
	return version, jar
}

func (l *library) exactly(coordinates, version string) string {
	_, jar := l.newest(coordinates, func(found string) bool { return found == version })
	return jar
}

func (l *library) miss(tool, coordinates, version string) {
	missing := sdk.Missing{Tool: tool, Install: "mvn dependency:get -Dartifact=" + coordinates + ":" + version}
	if !slices.Contains(l.missing, missing) {
		l.missing = append(l.missing, missing)
	}
}

// asm gives its core and its tree, in a release that reads the classes of a version of Java.
func (l *library) asm(javaVersion string) []string {
	oldest := "9.2"
	advised := "9.9"
	switch java := versionNumbers(javaVersion)[0]; {
	case java > 26:
		oldest = "9.10"
		advised = "RELEASE"
	case java > 23:
		oldest = "9.8"
	case java > 18:
		oldest = "9.7"
	}
	const tree = "org.ow2.asm:asm-tree"
	version, core := l.newest("org.ow2.asm:asm", func(version string) bool {
		return compareVersions(version, oldest) >= 0 && l.exactly(tree, version) != ""
	})
	if core == "" {
		l.miss("ASM", tree, advised)
	}
	return []string{core, l.exactly(tree, version)}
}

// addFramework chooses a module's framework, and adds the jars that Surefire would.
func (l *library) addFramework(m *module) {
	add := func(tool, coordinates, version string) {
		if _, artifact, _ := strings.Cut(coordinates, ":"); versionOn(m.classPath, artifact) != "" {
			return
		}
		jar := l.exactly(coordinates, version)
		if jar == "" {
			_, jar = l.newest(
				coordinates,
				func(found string) bool { return slices.Equal(versionNumbers(found)[:2], versionNumbers(version)[:2]) },
			)
		}
		if jar == "" {
			l.miss(tool, coordinates, version)
		}
		m.classPath = append(m.classPath, jar)
	}
	if platform := versionOn(m.classPath, "junit-platform-commons"); platform != "" {
		m.framework = "Platform"
		add("the JUnit Platform launcher", "org.junit.platform:junit-platform-launcher", platform)
		add("the JUnit Platform launcher", "org.junit.platform:junit-platform-engine", platform)
		if jupiter := versionOn(m.classPath, "junit-jupiter-api"); jupiter != "" {
			add("the JUnit Jupiter engine", "org.junit.jupiter:junit-jupiter-engine", jupiter)
		}
	} else if compareVersions(versionOn(m.classPath, "junit"), "4.8") >= 0 {
		m.framework = "Junit4"
	}
}

// jarName has an artifact and a version, and no classifier such as -sources.
var jarName = regexp.MustCompile(`^(.+?)-(\d[\w.]*(?:-(?:M|RC|alpha|beta|SNAPSHOT)[\d.-]*)?)\.jar$`)

// versionOn gives the version of an artifact on a class path.
func versionOn(classPath []string, artifact string) string {
	for _, jar := range classPath {
		name := jarName.FindStringSubmatch(path.Base(jar))
		if name != nil && name[1] == artifact {
			return name[2]
		}
	}
	return ""
}

// warmGroups hold test frameworks, which keep nothing by a class's name and so can outlast an edit.
var warmGroups = strings.Fields(
	`/org/junit/ /junit-platform- /junit/junit/ /org/opentest4j/ /org/apiguardian/ /org/hamcrest/ /org/assertj/assertj-core/
	/org/mockito/mockito-core/ /org/mockito/mockito-junit-jupiter/ /net/bytebuddy/ /org/objenesis/
	/org/jetbrains/kotlin/kotlin-stdlib /org/jetbrains/kotlin/kotlin-reflect/`,
)

func staysWarm(entry string) bool {
	slashed := strings.ReplaceAll(entry, ".", "/") // Gradle keeps the dots of a group
	return path.Ext(entry) == ".jar" &&
		slices.ContainsFunc(warmGroups, func(group string) bool { return strings.Contains(slashed, group) })
}

func versionNumbers(version string) []int {
	numbers := make([]int, 3)
	for i, part := range strings.FieldsFunc(version, func(c rune) bool { return c < '0' || c > '9' }) {
		if i < len(numbers) {
			numbers[i], _ = strconv.Atoi(part) // it is all digits
		}
	}
	return numbers
}

func compareVersions(a, b string) int { return slices.Compare(versionNumbers(a), versionNumbers(b)) }
