// Package ctest runs the tests of CMake projects, one at a time through ctest, in a build of its own with gcov's
// counters.
package ctest

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/runners/internal/program"
	"bugmap/plugins/sdk"
)

// Runner implements [sdk.Runner].
type Runner struct {
	setup                   sdk.Setup
	asked                   invocation
	cmake, ctest, addr2line string
	gcov                    []string
	hasNinja                bool
	// subfolder is where in the build the user's command runs.
	subfolder string
	// tests are as of the last build of everything.
	tests []test
	// defaults are the goals that make up "all".
	defaults []string
	// built holds the goals that are up to date, and broken why the last build failed.
	built  map[string]bool
	broken string
	notes  []string
}

// Prepare implements [sdk.Runner]. It configures, since that finds the compiler and libraries by the user's
// environment.
func (r *Runner) Prepare(machine sdk.Machine, setup sdk.Setup) (needs sdk.Needs, err error) {
	r.setup, r.asked, r.built = setup, parseInvocation(setup.Suite.Command[1:]), map[string]bool{}
	if r.asked.preset != "" {
		return needs, errors.New("presets are not read: name the preset's build folder with --test-dir instead")
	}
	if len(r.asked.ignored) > 0 {
		r.notes = append(r.notes, "ctest runs without "+strings.Join(r.asked.ignored, ", "))
	}
	r.cmake = machine.Find("cmake")
	r.ctest = machine.Find("ctest")
	r.addr2line = machine.Find("addr2line")
	if r.cmake == "" || r.ctest == "" {
		return r.missing("CMake", "cmake"), nil
	}
	if _, err := program.Unpack(machine, setup, ".", setup.Scratch); err != nil {
		return needs, err
	}
	ending, err := machine.Run(sdk.Command{Args: r.configureCommand(machine)})
	if err != nil {
		return needs, err
	}
	switch complaint := string(ending.Stderr); {
	case ending.Code == 0:
	case strings.Contains(complaint, "CMAKE_MAKE_PROGRAM is not set"):
		return r.missing("Ninja or make", "ninja-build"), nil
	case strings.Contains(complaint, "_COMPILER could be found"):
		return r.missing("a C and C++ compiler", "g++"), nil
	default:
		return needs, errors.New("CMake could not configure the project:\n" + complaint)
	}
	if needs, err = r.prepareCompiler(machine); err != nil || needs.Missing != nil {
		return needs, err
	}
	text, err := machine.Read(r.scratch("build/CMakeCache.txt"))
	found := parseCache(string(text))
	// Those on the PATH may be scripts that need the user's home, as pip's are.
	r.cmake = cmp.Or(found.get("CMAKE_COMMAND"), r.cmake)
	r.ctest = cmp.Or(found.get("CMAKE_CTEST_COMMAND"), r.ctest)
	for _, tool := range []string{
		r.gcov[0], r.addr2line, found.get("CMAKE_MAKE_PROGRAM"), found.get("CMAKE_C_COMPILER"), found.get("CMAKE_CXX_COMPILER"),
	} {
		if tool != "" {
			needs.Show = append(needs.Show, program.Folders(machine, setup, tool)...)
		}
	}
	for _, name := range []string{
		"LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "PKG_CONFIG_PATH",
	} {
		if value := machine.Getenv(name); value != "" {
			needs.Env, found = append(
				needs.Env,
				name+"="+value,
			), append(
				found,
				entry{value: strings.ReplaceAll(value, ":", ";")},
			)
		}
	}
	needs.Show = slices.DeleteFunc(
		append(needs.Show, found.folders(machine.Getenv("HOME"))...),
		func(folder string) bool {
			return paths.Within(folder, setup.Root) || paths.Within(folder, setup.Scratch) ||
				paths.Within(setup.Original, folder)
		},
	)
	return needs, err
}

func (r *Runner) configureCommand(machine sdk.Machine) []string {
	args := []string{
		r.cmake,
		"-S",
		path.Join(r.setup.Root, r.setup.Suite.Folder),
		"-B",
		r.scratch("build"),
		"-Wno-dev",
		"-G",
		"Unix Makefiles",
	}
	if r.hasNinja = machine.Find("ninja") != ""; r.hasNinja {
		args[len(args)-1] = "Ninja"
	}
	if r.asked.config != "" {
		args = append(args, "-DCMAKE_BUILD_TYPE="+r.asked.config)
	}
	move := func(text string) string { return paths.InCopy(r.setup, text) }
	testFolder := move(r.setup.Suite.Options["test-dir"])
	if !paths.IsAbsolute(testFolder) {
		// A build beside the project is not in the copy.
		testFolder = move(path.Join(r.setup.Original, testFolder))
	}
	for folder := testFolder; folder != path.Dir(folder) && folder != path.Dir(r.setup.Root); folder = path.Dir(folder) {
		text, err := machine.Read(folder + "/CMakeCache.txt")
		if err != nil && !paths.Within(folder, r.setup.Root) {
			ending, _ := machine.Run(sdk.Command{Args: []string{r.cmake, "-E", "cat", folder + "/CMakeCache.txt"}})
			text = ending.Stdout
		}
		if len(text) > 0 {
			r.subfolder = testFolder[len(folder):]
			args = slices.Concat(args, parseCache(string(text)).options(move), r.fetchedSources(machine, folder))
			break
		}
	}
	return append(args, "-DCMAKE_PROJECT_INCLUDE="+r.scratch("coverage.cmake"))
}

// fetchedSources has FetchContent use what it downloaded for the user's build.
func (r *Runner) fetchedSources(machine sdk.Machine, build string) (options []string) {
	files, _ := machine.Glob(
		paths.EscapeIn(r.setup, build) + "/_deps/*-src/*",
	) // a build outside the project cannot be listed
	for _, file := range files {
		name := strings.TrimSuffix(path.Base(path.Dir(file)), "-src")
		options = append(options, "-DFETCHCONTENT_SOURCE_DIR_"+strings.ToUpper(name)+"="+path.Dir(file))
	}
	return slices.Compact(options)
}

// prepareCompiler finds the gcov that reads the compiler's counters, and compiles the helper.
func (r *Runner) prepareCompiler(machine sdk.Machine) (sdk.Needs, error) {
	text, err := machine.Read(r.scratch("compiler"))
	facts := strings.Split(strings.ReplaceAll(string(text), "\r", ""), "\n")
	if err != nil || len(facts) < 4 {
		return sdk.Needs{}, errors.New("the project enables neither C nor C++")
	}
	family, compiler, flags := facts[0], facts[2], strings.Fields(facts[3])
	major, _, _ := strings.Cut(facts[1], ".")
	beside := func(name string) string { return machine.Find(path.Join(path.Dir(compiler), name)) }
	switch {
	case r.setup.System == "windows":
		return sdk.Needs{}, errors.New("coverage for CTest needs Linux or macOS")
	case family == "GNU":
		named := strings.NewReplacer("g++", "gcov", "gcc", "gcov", "c++", "gcov", "cc", "gcov").
			Replace(path.Base(compiler))
		if r.gcov = []string{
			cmp.Or(beside(named), machine.Find("gcov-"+major), machine.Find("gcov")),
		}; r.gcov[0] == "" {
			return r.missing("gcov", "gcc-"+major), nil
		}
	case family == "AppleClang":
		r.gcov = []string{"/usr/bin/xcrun", "llvm-cov", "gcov"}
	case family == "Clang":
		if r.gcov = []string{
			cmp.Or(machine.Find("llvm-cov-"+major), beside("llvm-cov"), machine.Find("llvm-cov")),
			"gcov",
		}; r.gcov[0] == "" {
			return r.missing("llvm-cov", "llvm-"+major), nil
		}
	default:
		return sdk.Needs{}, fmt.Errorf("coverage needs GCC or Clang, and the compiler is %s", family)
	}
	machineFlags := slices.DeleteFunc(flags, func(flag string) bool { return flag != "-m32" && flag != "-m64" })
	args := append(
		[]string{
			compiler,
			"-x",
			"c",
			"-std=gnu11",
			"-fPIC",
			"-c",
			r.scratch("crash_handler.c"),
			"-o",
			r.scratch("crash_handler.o"),
		},
		machineFlags...)
	ending, err := machine.Run(sdk.Command{Args: args})
	if err == nil && ending.Code != 0 {
		err = fmt.Errorf("the helper for crashes did not compile:\n%s", ending.Stderr)
	}
	return sdk.Needs{}, err
}

func (r *Runner) missing(tool, debian string) sdk.Needs {
	install := "sudo apt install " + debian
	if r.setup.System == "darwin" {
		install = cmp.Or(map[string]string{"cmake": "brew install cmake"}[debian], "xcode-select --install")
	}
	return sdk.Needs{Missing: []sdk.Missing{{Tool: tool, Install: install}}}
}

func (r *Runner) note(text string) {
	if !slices.Contains(r.notes, text) {
		r.notes = append(r.notes, text)
	}
}

func (r *Runner) scratch(name string) string { return path.Join(r.setup.Scratch, name) }
