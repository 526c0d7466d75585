package cargo

import (
	"cmp"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/lcov"
	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/sdk"
)

// countersFolder gets the counters of one test, and the program of a doc test.
const countersFolder = "counters"

// llvmTools turn counters into lines. They must be of the compiler's own LLVM.
type llvmTools struct {
	profdata, cov string
	// keepsDocTests means that rustdoc starts its programs through a runner, as it does from Rust 1.89.
	keepsDocTests bool
}

var llvmCov = sdk.Extra{
	Missing: sdk.Missing{Tool: "llvm-cov", Install: "rustup component add llvm-tools"},
	Purpose: "coverage", Places: []string{".rustup/toolchains/*/lib/rustlib/*/bin/llvm-cov*"},
}

var versions = regexp.MustCompile(`(?s)release: 1\.(\d+).*LLVM version: (\d+)`)

// instrumentFlags keep the counters in a mapped file on Linux, so that they outlive a crash or a timeout.
func (r *Runner) instrumentFlags() []string {
	if r.setup.System == "linux" {
		return []string{"-Cinstrument-coverage", "-Cllvm-args=-runtime-counter-relocation"}
	}
	return []string{"-Cinstrument-coverage"}
}

func (r *Runner) countersVariable() string {
	name := "%p-%m.profraw"
	if r.setup.System == "linux" {
		name = "%c" + name
	}
	return "LLVM_PROFILE_FILE=" + path.Join(r.scratch(countersFolder), name)
}

// prepareCoverage finds the tools, and gives a wrapper of the compiler that adds counters, or "" if there are none.
// RUSTFLAGS would replace the project's own flags, and reach its dependencies too.
func (r *Runner) prepareCoverage(env []string) (wrapper string, err error) {
	rustc := slices.Concat([]string{"rustc"}, r.asked.start[1:])
	libraries, err := r.output(env, slices.Concat(rustc, []string{"--print", "target-libdir"}))
	if err != nil {
		return "", err
	}
	described, err := r.output(env, slices.Concat(rustc, []string{"-vV"}))
	version := versions.FindStringSubmatch(described)
	if err != nil || version == nil {
		r.notes.Add("there is no coverage, as rustc did not name its LLVM")
		return "", err
	}
	find := func(name string) string {
		own := path.Join(paths.Slashed(libraries), "../bin", name)
		return cmp.Or(r.machine.Find(own), r.machine.Find(name+"-"+version[2]))
	}
	isRecent := len(version[1]) > 2 || version[1] >= "89"
	tools := &llvmTools{find("llvm-profdata"), find("llvm-cov"), isRecent && r.setup.System != "windows"}
	if tools.profdata == "" || tools.cov == "" {
		r.notes.Add("there is no coverage, as LLVM's tools are missing: install them with `" + llvmCov.Install + "`")
		return "", nil
	}
	r.llvm = tools
	return r.writeWrapper(env)
}

// writeWrapper leaves out the crates that are not the project's, whose lints cargo caps.
func (r *Runner) writeWrapper(env []string) (string, error) {
	flags := strings.Join(r.instrumentFlags(), " ")
	if r.setup.System == "windows" {
		return r.scratch("rustc.cmd"), r.machine.Write(r.scratch("rustc.cmd"), []byte("@%* "+flags+"\r\n"))
	}
	script := "#!/bin/sh\ncase \" $* \" in *\" --cap-lints \"*) exec \"$@\" ;; esac\nexec \"$@\" " + flags + "\n"
	if err := r.machine.Write(r.scratch("rustc"), []byte(script)); err != nil {
		return "", err
	}
	_, err := r.output(env, []string{"chmod", "+x", r.scratch("rustc")})
	return r.scratch("rustc"), err
}

// keepProgram is a runner of doc tests. It copies their programs, which rustdoc deletes and llvm-cov needs.
const keepProgram = `folder=$(dirname "$LLVM_PROFILE_FILE"); mkdir -p "$folder"; cp "$0" "$folder/$$.program"; exec "$0" "$@"`

// coverDocs adds to cargo's flags, and gives variables.
func (r *Runner) coverDocs(flags []string) (_, env []string) {
	if !r.llvm.keepsDocTests {
		r.notes.Add("doc tests have coverage only from Rust 1.89 on, and not on Windows")
		return flags, nil
	}
	// A list of JSON's is one of TOML's too. Cargo passes on a runner's arguments as they are.
	runner, _ := json.Marshal([]string{"sh", "-c", keepProgram})
	instrument, _ := json.Marshal(r.instrumentFlags())
	flags = append(flags, "--config", "target.'cfg(all())'.runner="+string(runner))
	if r.docFlags != "" { // the variable hides the configuration
		return flags, []string{"RUSTDOCFLAGS=" + r.docFlags + " " + strings.Join(r.instrumentFlags(), " ")}
	}
	return append(flags, "--config", "build.rustdocflags="+string(instrument)), nil
}

// readCounters gives the lines of the last test, which has no target if it is a doc test. The project's programs
// that it started count too.
func (r *Runner) readCounters(t *target) (sdk.Lines, error) {
	files, err := r.machine.Glob(paths.EscapeIn(r.setup, r.scratch(countersFolder)) + "/*")
	isCounters := func(file string) bool { return path.Ext(file) == ".profraw" }
	counters := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !isCounters(file) })
	objects := slices.DeleteFunc(files, isCounters)
	if t != nil {
		objects = []string{t.executable}
	}
	if err != nil || len(counters) == 0 || len(objects) == 0 {
		return nil, err
	}
	if len(counters) > 1 {
		objects = append(objects, r.programs...)
	}
	merged := r.scratch("merged.profdata")
	export := []string{
		r.llvm.cov, "export", "-format=lcov", "-skip-functions", "-skip-branches", "-instr-profile=" + merged,
		`-ignore-filename-regex=[/\\](registry[/\\]src|rustc|rustlib)[/\\]`, objects[0],
	}
	for _, object := range objects[1:] {
		export = append(export, "-object="+object)
	}
	report := ""
	_, failure := r.output(nil, slices.Concat([]string{r.llvm.profdata, "merge", "-sparse", "-o", merged}, counters))
	if failure == nil {
		report, failure = r.output(nil, export)
	}
	if failure != nil {
		reason, _, _ := strings.Cut(failure.Error(), "\n")
		r.notes.Add("some tests have no coverage, as " + reason)
	}
	return lcov.Parse([]byte(report)), nil
}
