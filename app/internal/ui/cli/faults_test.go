package cli

import (
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"bugmap/app/internal/testrun/sandbox"
	"bugmap/gpu"
	"bugmap/model/cpu"
	"bugmap/plugins"
)

// TestMain lets a test run bugmap as a process of its own, where a driver starts afresh.
func TestMain(m *testing.M) {
	plugins.HandOver()
	sandbox.HandOver()
	if os.Getenv("BUGMAP_TEST_CHILD") != "" {
		gpu.HandOver(cpu.Reference)
		os.Exit(Run(context.Background(), os.Args[1:], os.Stdout, os.Stderr))
	}
	os.Exit(m.Run())
}

func runProcess(t *testing.T, environment []string, args ...string) outcome {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	var stdout, stderr strings.Builder
	command := exec.Command(self, args...)
	command.Env = append(append(os.Environ(), "BUGMAP_TEST_CHILD=1", "BUGMAP_DISABLE=gl"), environment...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{command.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// faultyLoader builds testdata/faulty_loader.c, and returns what switches a fault on.
func faultyLoader(t *testing.T) func(fault string, after int) []string {
	t.Helper()
	include := os.Getenv("BUGMAP_TEST_VULKAN_INCLUDE")
	if include == "" || !strings.Contains(os.Getenv("BUGMAP_TEST_DEVICES"), "vulkan") {
		t.Skip("needs a C compiler, BUGMAP_TEST_VULKAN_INCLUDE, and vulkan in BUGMAP_TEST_DEVICES")
	}
	library := filepath.Join(t.TempDir(), "faulty.so")
	build := exec.Command(
		"cc",
		"-Wall",
		"-Wextra",
		"-Werror",
		"-shared",
		"-fPIC",
		"-I",
		include,
		"-o",
		library,
		"testdata/faulty_loader.c",
		"-ldl",
	)
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return func(fault string, after int) []string {
		return []string{"BUGMAP_VULKAN_LIBRARY=" + library, "FAULT=" + fault, fmt.Sprint("FAULT_AFTER=", after)}
	}
}

// mustFallBack checks for the CPU's scores, and exactly one message.
func mustFallBack(t *testing.T, environment []string, message string) {
	t.Helper()
	scan := []string{"scan", "--model", tiny, "--probe", "none", "--format", "json", "--device"}
	o := runProcess(t, environment, append(scan, "vulkan/baseline")...)
	got, want := o.report(t), run(t, append(scan, "cpu", "--no-cache")...).report(t)
	if o.exit != exitDone || got.Device != "cpu" || strings.Count(o.stderr, "\n") != 1 || len(got.Notices) != 1 ||
		!strings.Contains(o.stderr, message) {
		t.Fatalf("want one message with %q, and the CPU: exit %d on %s, %q", message, o.exit, got.Device, o.stderr)
	}
	t.Log(o.stderr)
	for i, file := range want.Files {
		for j, line := range file.Lines {
			if score := got.Files[i].Lines[j].Score; !(math.Abs(score-line.Score) < 0.02) {
				t.Fatalf("%s:%d scores %v, not %v", file.Path, line.Line, score, line.Score)
			}
		}
	}
}

func TestNoLoaderFallsBackToTheCPU(t *testing.T) {
	enter(t, map[string]string{"a.py": code})
	missing := []string{"BUGMAP_VULKAN_LIBRARY=" + filepath.Join(t.TempDir(), "missing")}
	mustFallBack(t, missing, "no Vulkan loader")
	if o := runProcess(t, missing, "scan", "--model", tiny, "--probe", "none"); o.exit != exitDone || o.stderr != "" {
		t.Errorf("a machine with no GPU has nothing to be told: %+v", o)
	}
}

func TestDriverFaultsFallBackToTheCPU(t *testing.T) {
	faulty := faultyLoader(t)
	for _, c := range []struct {
		fault   string
		after   int
		vetted  bool // the device passed its check on an earlier run
		message string
	}{
		{"wrong", 3, false, "wrong numbers"},
		{"crash-search", 0, false, "vulkan: its driver crashed"},
		{"crash-compile", 2, false, "its driver crashed"},
		{"lost", 0, false, "the device was lost"},
		{"memory", 0, false, "out of memory"},
		{"memory", 10, true, "out of memory); the batch was redone"},
		{"lost", 58, true, "the device was lost); the batch was redone"},
		{"nan", 0, true, "not a finite number); the batch was redone"},
	} {
		t.Run(fmt.Sprint(c.fault, c.after), func(t *testing.T) {
			enter(t, map[string]string{"a.py": code})
			if c.vetted {
				o := runProcess(
					t,
					faulty("none", 0),
					"scan",
					"--model",
					tiny,
					"--probe",
					"none",
					"--format",
					"json",
					"--device",
					"vulkan/baseline",
				)
				if o.report(t).Device != "vulkan" || o.stderr != "" {
					t.Fatalf("with no fault: %+v", o)
				}
			}
			for i := range 4 { // more than fits in one batch of a software device
				if err := os.WriteFile(
					fmt.Sprint(i, ".py"),
					[]byte(strings.Repeat(fmt.Sprint(code, i, "\n"), 9)),
					0o600,
				); err != nil {
					t.Fatal(err)
				}
			}
			mustFallBack(t, faulty(c.fault, c.after), c.message)
		})
	}
}

// scanOn scans with a device, and fails unless that is the GPU.
func scanOn(t *testing.T, device string, environment []string) (tier, stderr string) {
	t.Helper()
	o := runProcess(t, environment, "scan", "--model", tiny, "--probe", "none", "--format", "json", "--device", device)
	result := o.report(t)
	if result.Device != "vulkan" {
		t.Fatalf("it ran on %s: %s", result.Device, o.stderr)
	}
	return result.DeviceTier, o.stderr
}

func TestDriverQuirksStillLeaveTheGPUInUse(t *testing.T) {
	faulty := faultyLoader(t)
	withoutDriver := faulty("no-driver", 0)
	withoutDriver[0] += string(os.PathListSeparator) + "libvulkan.so.1"
	for name, environment := range map[string][]string{
		"a small heap of its own":        faulty("small-heap", 0),
		"ignored constants":              faulty("constants", 0),
		"a loader with no driver before": withoutDriver,
		"matrices switched off":          append(faulty("crash-matrices", 0), "BUGMAP_DISABLE=gl,coopmat,half"),
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, map[string]string{"a.py": code})
			log := filepath.Join(t.TempDir(), "crashes")
			if _, stderr := scanOn(t, "vulkan/baseline", append(environment, "FAULT_LOG="+log)); stderr != "" {
				t.Errorf("it says %q", stderr)
			}
			if _, err := os.Stat(log); err == nil {
				t.Error("the driver crashed")
			}
		})
	}
}

func TestDriverCrashesAreRememberedUntilTheDoctorFindsNone(t *testing.T) {
	faulty := faultyLoader(t)
	enter(t, map[string]string{"a.py": code})
	log := filepath.Join(t.TempDir(), "crashes")
	crashing := append(faulty("crash-matrices", 0), "FAULT_LOG="+log, "BUGMAP_DISABLE=gl,dot,half")
	for _, want := range []string{"(its driver crashed)", "crashed in an earlier run"} {
		tier, stderr := scanOn(t, "vulkan", crashing)
		crashes, _ := os.ReadFile(log)
		if tier != "baseline" || !strings.Contains(stderr, want) || string(crashes) != "crash\n" {
			t.Fatalf("want %q and one crash: the %s tier, %q, %q", want, tier, stderr, crashes)
		}
	}
	mended := append(faulty("none", 0), "BUGMAP_DISABLE=gl,dot,half,baseline")
	runProcess(t, mended, "doctor")
	if tier, stderr := scanOn(t, "vulkan", mended); tier != "coopmat" || stderr != "" {
		t.Errorf("after the doctor: the %s tier, %q", tier, stderr)
	}
}

func TestValidationLayersReportNothing(t *testing.T) {
	faulty := faultyLoader(t)
	if !strings.Contains(os.Getenv("VK_INSTANCE_LAYERS"), "validation") {
		t.Skip("needs the validation layers, as .ci/run sets them up")
	}
	enter(t, nil)
	bench := []string{"bench", "--shape", "tiny", "--rounds", "1", "--device", "vulkan/baseline"}
	if o := runProcess(t, faulty("none", 0), bench...); o.exit != exitDone ||
		strings.Contains(o.stdout+o.stderr, "Validation") {
		t.Errorf("%+v", o)
	}
	// Silence only counts if the layers are listening.
	if o := runProcess(t, faulty("barrier", 0), bench...); !strings.Contains(o.stdout+o.stderr, "SYNC-HAZARD") {
		t.Errorf("missing barriers went unreported: %+v", o)
	}
}
