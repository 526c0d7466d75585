package maven

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"bugmap/plugins/sdk"
)

// surveyedGroups are the folders of the local repository that hold what bugmap adds to a class path.
var surveyedGroups = []string{"org/jacoco", "org/ow2/asm", "org/junit/platform", "org/junit/jupiter"}

// repository is the user's local one. Its jars are relative paths.
type repository struct {
	folder  string
	jars    []string
	missing []sdk.Missing
}

// newest gives the latest version of GROUP:ARTIFACT that is present and fits, and its jar.
func (r *repository) newest(coordinates string, fits func(version string) bool) (version, jar string) {
	group, artifact, _ := strings.Cut(coordinates, ":")
	for _, candidate := range r.jars {
		found := path.Base(path.Dir(candidate))
		plain := path.Join(strings.ReplaceAll(group, ".", "/"), artifact, found, artifact+"-"+found+".jar")
		if candidate == plain && fits(found) && (version == "" || compareVersions(found, version) > 0) {
			version = found
			jar = path.Join(r.folder, candidate)
		}
	}
	return version, jar
}

func (r *repository) exactly(coordinates, version string) string {
	_, jar := r.newest(coordinates, func(found string) bool { return found == version })
	return jar
}

func (r *repository) miss(tool, coordinates, version string) {
	missing := sdk.Missing{Tool: tool, Install: "mvn dependency:get -Dartifact=" + coordinates + ":" + version}
	if !slices.Contains(r.missing, missing) {
		r.missing = append(r.missing, missing)
	}
}

// jacoco gives its core and the ASM that it runs on.
func (r *repository) jacoco(javaVersion string) []string {
	// Each release of JaCoCo reads the class files of one or two more releases of Java.
	oldest, advised := "0.8.8", "0.8.14"
	switch java := versionNumbers(javaVersion)[0]; {
	case java > 25:
		oldest = "0.8.15"
		advised = "RELEASE"
	case java > 22:
		oldest = "0.8.14"
	case java > 18:
		oldest = "0.8.12"
	}
	_, core := r.newest(
		"org.jacoco:org.jacoco.core",
		func(version string) bool { return compareVersions(version, oldest) >= 0 },
	)
	version, asm := r.newest("org.ow2.asm:asm", func(version string) bool {
		return r.exactly("org.ow2.asm:asm-commons", version) != "" && r.exactly("org.ow2.asm:asm-tree", version) != ""
	})
	if core == "" || asm == "" {
		r.miss("JaCoCo", "org.jacoco:org.jacoco.core", advised)
	}
	return []string{
		core,
		asm,
		r.exactly("org.ow2.asm:asm-commons", version),
		r.exactly("org.ow2.asm:asm-tree", version),
	}
}

// addFramework chooses a module's framework, and adds the jars that Surefire would.
func (r *repository) addFramework(m *module) {
	add := func(tool, coordinates, version string) {
		if _, artifact, _ := strings.Cut(coordinates, ":"); versionOn(m.classPath, artifact) != "" {
			return
		}
		jar := r.exactly(coordinates, version)
		if jar == "" {
			_, jar = r.newest(
				coordinates,
				func(found string) bool { return slices.Equal(versionNumbers(found)[:2], versionNumbers(version)[:2]) },
			)
		}
		if jar == "" {
			r.miss(tool, coordinates, version)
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

// versionOn gives the version of an artifact on a class path, by the repository's layout.
func versionOn(classPath []string, artifact string) string {
	for _, jar := range classPath {
		if folder := path.Dir(jar); path.Ext(jar) == ".jar" && path.Base(path.Dir(folder)) == artifact {
			return path.Base(folder)
		}
	}
	return ""
}

// warmGroups hold test frameworks, which keep nothing by a class's name and so can outlast an edit.
var warmGroups = strings.Fields(
	`/org/junit/ /junit/junit/ /org/opentest4j/ /org/apiguardian/ /org/hamcrest/ /org/assertj/assertj-core/
	/org/mockito/mockito-core/ /org/mockito/mockito-junit-jupiter/ /net/bytebuddy/ /org/objenesis/
	/org/jetbrains/kotlin/kotlin-stdlib /org/jetbrains/kotlin/kotlin-reflect/`,
)

func staysWarm(entry string) bool {
	return path.Ext(entry) == ".jar" &&
		slices.ContainsFunc(warmGroups, func(group string) bool { return strings.Contains(entry, group) })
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
