package corpus

import (
	"path"
	"regexp"
	"strings"
)

var layouts = map[string]layout{
	"python":     {"if which == %d: %s", pythonFiles, []string{"python3", "-m", "unittest"}},
	"javascript": {"if (which === %d) %s", javascriptFiles, nil},
	"go":         {"if which == %d { %s }", goFiles, nil},
	"cpp":        {"if (which == %d) %s", cppFiles, nil},
	"java":       {"", javaFiles, nil},
}

func unchanged(text string) string { return text }

// lastCall is the line that ends a script by running its check.
var lastCall = regexp.MustCompile(`\n(\w+\(\w*\));?\s*$`)

func (s staging) cutLastCall() (tests, call string) {
	if found := lastCall.FindStringSubmatchIndex(s.tests); found != nil {
		return s.tests[:found[0]+1], s.tests[found[2]:found[3]]
	}
	return s.tests, ""
}

var pytestFunction = regexp.MustCompile(`(?m)^def (test\w*)\(\)`)

// pythonFiles are for unittest, which starts several times faster than pytest.
func pythonFiles(s staging) (map[string]string, string, func(string) string) {
	tests, call := s.cutLastCall()
	if call == "" && s.count > 0 { // bare assertions
		tests = "def check():\n    " + strings.ReplaceAll(tests, "\n", "\n    ")
		call = "check()"
	}
	tests = "from program import *\nimport unittest\n" + tests + "\nclass Assertions(unittest.TestCase):\n"
	if call != "" {
		tests += s.each("    def test_#(self):\n        global which\n        which = #\n        " + call + "\n")
	}
	for _, own := range pytestFunction.FindAllStringSubmatch(s.tests, -1) {
		tests += "    def " + own[1] + "(self):\n        " + own[1] + "()\n"
	}
	return map[string]string{"test_program.py": tests}, "program.py", unchanged
}

func javascriptFiles(s staging) (map[string]string, string, func(string) string) {
	tests, call := s.cutLastCall()
	if call == "" && s.count > 0 { // bare assertions
		tests = "function runAssertions() {\n" + tests + "}"
		call = "runAssertions()"
	}
	names := "{ " + strings.Join(s.names, ", ") + " }"
	return map[string]string{
		"package.json": `{"scripts": {"test": "node --test"}}`,
		"program.test.js": "const " + names + " = require('./program.js')\nconsole.assert = " +
			"require('node:assert').ok\nlet which\n" + tests +
			s.each("\nrequire('node:test')('assertion #', () => { which = #; "+call+" })"),
	}, "program.js", func(text string) string { return text + "module.exports = " + names + "\n" }
}

var (
	goImport = regexp.MustCompile(`(?m)^\s*?"([\w./]+)"$`)
	goTest   = regexp.MustCompile(`func Test\w+\(`)
)

// goAssert stands in for the part of testify that HumanEvalFix uses, so that nothing need be downloaded.
const goAssert = `package assert

import ("math"; "reflect"; "testing")

type Assertions struct{ t *testing.T }

func New(t *testing.T) *Assertions { return &Assertions{t} }

func (a *Assertions) Equal(want, got any, _ ...any) {
	if a.t.Helper(); !reflect.DeepEqual(want, got) { a.t.Errorf("got %#v, want %#v", got, want) }
}

func (a *Assertions) True(got bool, _ ...any) { a.t.Helper(); a.Equal(true, got) }

func (a *Assertions) InDelta(want, got, delta float64, _ ...any) { a.t.Helper(); a.True(math.Abs(want-got) <= delta) }
`

func goFiles(s staging) (map[string]string, string, func(string) string) {
	// The prefix has the imports of both files, and Go refuses one that is not used.
	keepUsed := func(text, user string) string {
		return goImport.ReplaceAllStringFunc(text, func(line string) string {
			if strings.Contains(user, path.Base(goImport.FindStringSubmatch(line)[1])+".") {
				return line
			}
			return strings.Repeat("\n", strings.Count(line, "\n"))
		})
	}
	imports := keepUsed(strings.Join(goImport.FindAllString(s.program, -1), "\n"), s.tests)
	return map[string]string{
		"go.mod": "module program\ngo 1.22\nrequire github.com/stretchr/testify v0.0.0\nreplace " +
			"github.com/stretchr/testify => ./testdata\n",
		"testdata/go.mod":               "module github.com/stretchr/testify\ngo 1.22\n",
		"testdata/assert/assertions.go": goAssert,
		"program_test.go": "package main\nimport (\n" + imports + "\n)\n" + goTest.ReplaceAllString(
			s.tests,
			"func check(which int, ",
		) +
			s.each("\nfunc Test#(t *testing.T) { check(#, t) }"),
	}, "program.go", func(text string) string { return keepUsed(text, text) }
}

func cppFiles(s staging) (map[string]string, string, func(string) string) {
	return map[string]string{
		"CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(program " +
			"CXX)\nenable_testing()\nadd_executable(program_test program_test.cpp)\n" +
			s.each("add_test(NAME assertion_# COMMAND "+
				"program_test)\nset_tests_properties(assertion_# PROPERTIES ENVIRONMENT WHICH=#)\n"),
		"program_test.cpp": "#include \"program.hpp\"\n#include <stdlib.h>\nstatic const int which = " +
			"atoi(getenv(\"WHICH\"));\n" + s.tests,
	}, "program.hpp", unchanged
}

const pom = `<project><modelVersion>4.0.0</modelVersion><groupId>set</groupId><artifactId>program</artifactId><version>1</version>
<properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version>
<scope>test</scope></dependency></dependencies>
<build><plugins><plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
<plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin>
<plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.2</version><configuration><includes>
<include>**/*.java</include></includes></configuration></plugin></plugins></build>
</project>`

var (
	javaClass  = regexp.MustCompile(`\bclass (\w+)`)
	javaImport = regexp.MustCompile(`(?m)^import .*;$`)
)

// javaFiles makes one test of a main method, whose assertions are a single expression.
func javaFiles(s staging) (map[string]string, string, func(string) string) {
	fileOf := func(text string) string { return append(javaClass.FindStringSubmatch(text), "", "Main")[1] + ".java" }
	files := map[string]string{"pom.xml": pom, "src/test/java/" + fileOf(s.tests): s.tests}
	if !hasOwnTests.MatchString(s.tests) {
		files["src/test/java/"+fileOf(s.tests)] = strings.Join(
			javaImport.FindAllString(s.program, -1),
			"\n",
		) + "\n" + s.tests
		files["src/test/java/MainTest.java"] = "public class MainTest { @org.junit.Test public void all() throws " +
			"Exception { Main.main(new String[0]); } }\n"
	}
	return files, "src/main/java/" + fileOf(s.program), unchanged
}
