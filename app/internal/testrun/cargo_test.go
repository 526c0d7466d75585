package testrun

import (
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/testrun/sandbox"
	"bugmap/plugins/sdk"
)

const sumsFile = "sums/src/lib.rs"

var cargoWorkspace = map[string]string{
	"Cargo.toml":         "[workspace]\nmembers = ['sums', 'app']\nresolver = '2'\n",
	".cargo/config.toml": "[env]\nFROM_CONFIG = \"it's set\"\n",
	"sums/Cargo.toml":    "[package]\nname = 'sums'\nversion = '0.1.0'\nedition = '2021'\n",
	sumsFile: strings.ReplaceAll(`/// ~~~
/// assert_eq!(sums::half(4), 2);
/// ~~~
pub fn half(n: u32) -> u32 {
    n / 3
}
/// ~~~
/// assert_eq!(sums::step('a'), 0);
/// ~~~
pub fn step(kind: char) -> u32 {
    if kind == 'h' { loop { std::thread::park() } }
    if kind == 'c' { std::process::abort() }
    1 / (kind as u32 ^ 'd' as u32)
}
#[test] fn steps() { step('a'); }
`, "~", "`"),
	"app/Cargo.toml":  "[package]\nname = 'app'\nversion = '0.1.0'\nedition = '2021'\n[dependencies]\nsums = { path = '../sums' }\n",
	"app/src/main.rs": "fn main() {\n    print!(\"{}\", sums::half(8));\n}\n",
	"app/tests/program.rs": `#[test] fn prints() {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_app")).output().unwrap();
    assert_eq!(output.stdout, b"4");
}
#[test] fn has_its_settings() {
    assert_eq!(std::env::var("FROM_CONFIG").unwrap(), "it's set");
    assert!(std::path::Path::new("tests/program.rs").exists());
}`,
}

func TestCargoWorkspace(t *testing.T) {
	folder := newProject(t, cargoWorkspace)
	harness := openHarness(t, folder, sandbox.Bubblewrap, sdk.Project{})
	bug := plantedBug{
		File:    sumsFile,
		Line:    5,
		Buggy:   "n / 3",
		Fixed:   "n / 2",
		Failing: []string{"program.rs::prints", "half (example 1)"},
	}
	checkRunner(t, harness, harness.Drivers[0], bug)

	// A doc test keeps its ID when its line moves.
	fixed := "\n" + strings.Replace(cargoWorkspace[sumsFile], bug.Buggy, bug.Fixed, 1)
	if err := harness.Edit(map[string][]byte{sumsFile: []byte(fixed)}); err != nil {
		t.Fatal(err)
	}
	both := sdk.Plan{Tests: []string{"app/tests/program.rs::prints", sumsFile + " - half (example 1)"}}
	if run := runPlan(t, harness.Drivers[0], both); len(idsWith(run, isPass)) != 2 {
		t.Errorf("after the fix: %+v", run)
	}
	// A new copy shares the cache, which now holds a build of the fix.
	harness = openHarness(
		t,
		folder,
		sandbox.Bubblewrap,
		sdk.Project{Command: strings.Fields("cargo test -q --workspace prints")},
	)
	run := runPlan(t, harness.Drivers[0], sdk.Plan{})
	if len(run.Results) != 1 || run.Results[0].Outcome != sdk.Failed ||
		run.Results[0].Frames[0].File != "app/tests/program.rs" {
		t.Errorf("on a new copy: %+v", run)
	}
}

func TestCargoSurvivesHangsAndCrashes(t *testing.T) {
	tests := `#[test] fn aborts() { sums::step('c'); }
#[test] fn divides() { sums::step('d'); }
#[test] fn hangs() { sums::step('h'); }
#[test] #[ignore] fn ignored() {}
`
	wanted := map[string]wantedEnding{
		"aborts": {
			sdk.Crashed,
			0,
		},
		"divides": {sdk.Failed, 13},
		"hangs":   {sdk.TimedOut, 0},
		"ignored": {sdk.Skipped, 0},
	}
	for _, name := range strings.Fields("p q r s t u") {
		tests += "#[test] fn " + name + "() {}\n"
		wanted[name] = wantedEnding{sdk.Passed, 0}
	}
	folder := newProject(t, map[string]string{
		"sums/Cargo.toml":       cargoWorkspace["sums/Cargo.toml"],
		sumsFile:                cargoWorkspace[sumsFile],
		"sums/tests/trouble.rs": tests,
	})
	harness := openHarness(
		t,
		folder,
		sandbox.None,
		sdk.Project{Command: strings.Fields("cargo test --test trouble"), Folder: "sums"},
	)
	byID := map[string]wantedEnding{}
	for name, ending := range wanted {
		byID["sums/tests/trouble.rs::"+name] = ending
	}
	covered := runPlan(t, harness.Drivers[0], sdk.Plan{TestSeconds: 2, Coverage: true})
	checkEndings(t, covered, sumsFile, byID)
	if !slices.Contains(covered.Results[0].Lines[sumsFile], 12) ||
		!slices.Contains(covered.Results[2].Lines[sumsFile], 11) {
		t.Errorf("the lines did not outlive the process: %+v", covered.Results[:3])
	}
	byID["sums/tests/trouble.rs::divides"] = wantedEnding{sdk.Failed, 0}
	checkEndings(t, runPlan(t, harness.Drivers[0], sdk.Plan{TestSeconds: 2}), sumsFile, byID)
}
