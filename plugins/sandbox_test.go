package plugins_test

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

var rogueModule = sync.OnceValue(func() []byte {
	output := filepath.Join(cacheDir, "rogue.wasm")
	check(buildWASI(filepath.Join("testdata", "rogue"), output))
	return must(os.ReadFile(output))
})

// loadRogue gives a plugin named rogue that offers every op, on a host with small caps.
func loadRogue(t *testing.T, module []byte, maxTime time.Duration) (*plugins.Host, *plugins.Plugin) {
	host := open(
		t,
		plugins.Options{CacheDir: cacheDir, MaxMemoryBytes: 64 << 20, MaxOutputBytes: 1 << 20, MaxTime: maxTime},
	)
	manifest := rogueManifest()
	manifest.Ops, manifest.Reductions = []sdk.Op{sdk.OpOutline, sdk.OpAggregate, sdk.OpEdits}, []sdk.Reduction{sdk.Sum}
	return host, must(host.Load(pluginFolder(t, manifest, module)))
}

func wantFailure(t *testing.T, err error, reason plugins.Reason, detail string) {
	t.Helper()
	failure, ok := errors.AsType[*plugins.Failure](err)
	if !ok || failure.Reason != reason || !strings.Contains(failure.Detail, detail) {
		t.Fatalf("got %v, want %s: %s", err, reason, detail)
	}
	if !strings.Contains(err.Error(), "plugin rogue") || strings.ContainsAny(err.Error(), "\x1b\n") {
		t.Errorf("%q does not name the plugin, or is not safe to show", err)
	}
}

func wantWorking(t *testing.T, host *plugins.Host) {
	t.Helper()
	plugin := host.ForFile("a.py")
	if outline, err := plugin.Outline(t.Context(), []byte(plugin.Manifest().Example)); err != nil ||
		len(outline.Functions) != 1 {
		t.Errorf("the host does not go on: %v, %v", outline, err)
	}
}

func TestMisbehaviourIsStoppedAndNamed(t *testing.T) {
	for _, test := range []struct {
		name   string
		module []byte
		text   string
		reason plugins.Reason
		detail string
	}{
		{"loop", loopingModule, "", plugins.Timeout, "after 1s"},
		{"recursion with no loop and no end", branchingModule(), "", plugins.Timeout, "after 1s"},
		{"bottomless recursion", recursingModule, "", plugins.StackOverflow, ""},
		{"growing memory", rogueModule(), "hoard", plugins.OutOfMemory, "64 MiB"},
		{"huge memory from the start", hugeModule, "", plugins.OutOfMemory, "64 MiB"},
		{"growing table", tableModule, "", plugins.OutOfMemory, "tables"},
		{"flood", rogueModule(), "flood", plugins.TooMuchOutput, "1 MiB"},
		{"flood of standard error", rogueModule(), "flood-stderr", plugins.TooMuchOutput, "1 MiB"},
		{"trap", trappingModule, "", plugins.Crashed, "unreachable"},
		{"panic", rogueModule(), "panic", plugins.Crashed, "on purpose"},
		{"silence", silentModule, "", plugins.BadReply, "JSON"},
		{"error", rogueModule(), `say {"error":"\u001b[2Jno\nthanks"}`, plugins.Refused, "no thanks"},
		{"not WebAssembly", []byte("#!/bin/sh"), "", plugins.Unloadable, "magic"},
		{"empty module", nil, "", plugins.Unloadable, "empty"},
		{"cut zstd", []byte("\x28\xb5\x2f\xfd\x00"), "", plugins.Unloadable, "EOF"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var maxTime time.Duration
			if test.reason == plugins.Timeout {
				maxTime = time.Second
			}
			host, rogue := loadRogue(t, test.module, maxTime)
			_, err := rogue.Outline(t.Context(), []byte(test.text))
			wantFailure(t, err, test.reason, test.detail)
			wantWorking(t, host)
		})
	}
}

func TestBadRepliesAreRefused(t *testing.T) {
	_, rogue := loadRogue(t, rogueModule(), 0)
	for _, test := range []struct {
		op            sdk.Op
		reply, detail string
	}{
		{sdk.OpOutline, `{"outline":{"functions":[{"start":0,"end":9999,"kind":"function"}]}}`, "a function, bytes 0 to 9999, is out of the range"},
		{sdk.OpOutline, `{"outline":{"functions":[{"start":0,"end":2,"kind":"function","body":{"end":3}}]}}`, "a body"},
		{sdk.OpOutline, `{"outline":{"statements":[{"start":-1,"end":2,"kind":"simple"}]}}`, "a statement, bytes -1"},
		{sdk.OpOutline, `{"outline":{"statements":[{"start":0,"end":2,"kind":"<b>"}]}}`, "the kind"},
		{sdk.OpOutline, `{"outline":{"comments":[{"start":3,"end":2}]}}`, "a comment"},
		{sdk.OpOutline, `{"outline":{"docstrings":[{"start":2,"end":2}]}}`, "is empty"},
		{sdk.OpOutline, `{"outline":{"errors":[{"start":2,"end":9999}]}}`, "an error"},
		{sdk.OpOutline, `{"outline":{"blocks":[{"start":0,"end":4},{"start":2,"end":6}]}}`, "overlaps"},
		{sdk.OpOutline, `{"outline":{"blocks":[{"start":4,"end":6},{"start":0,"end":2}]}}`, "out of order"},
		{sdk.OpOutline, `{"outline":{"tests":[{"start":0,"end":4},{"start":2,"end":6}]}}`, "a test, bytes 2 to 6, overlaps"},
		{sdk.OpOutline, `{"outline":{}} {}`, "after top-level value"},
		{sdk.OpAggregate, `{"scores":[{"index":1,"tokens":1}]}`, "out of the range"},
		{sdk.OpAggregate, `{"scores":[{"index":0,"tokens":1,"end":9999}]}`, "another span"},
		{sdk.OpAggregate, `{"scores":[{"index":0,"tokens":2,"end":48}]}`, "counts 2 tokens"},
		{sdk.OpAggregate, `{"scores":[{"index":0,"value":1e999}]}`, "1e999"},
		{sdk.OpEdits, `{"edits":[{"start":1,"end":4,"kind":"cut"}]}`, "an edit, bytes 1 to 4, is out of the range 0 to 3"},
		{sdk.OpEdits, `{"edits":[{"start":1,"end":1,"kind":"cut"}]}`, "changes nothing"},
		{sdk.OpEdits, `{"edits":[{},{}]}`, "over the limit"},
	} {
		t.Run(test.detail, func(t *testing.T) {
			var err error
			switch text := []byte("say " + test.reply); test.op {
			case sdk.OpOutline:
				_, err = rogue.Outline(t.Context(), text)
			case sdk.OpAggregate:
				_, err = rogue.Aggregate(t.Context(), text, nil, []sdk.Token{{Span: whole(text)}}, sdk.ByLine, sdk.Sum)
			case sdk.OpEdits:
				_, _, err = rogue.Edits(t.Context(), text, sdk.Span{End: 3}, 1)
			}
			wantFailure(t, err, plugins.BadReply, test.detail)
		})
	}
}

func TestNamesAreMadePrintable(t *testing.T) {
	_, rogue := loadRogue(t, rogueModule(), 0)
	reply := `{"outline":{"functions":[{"end":1,"kind":"method","name":"a\u001b\u202e\nb","owner":"` + strings.Repeat(
		"x",
		999,
	) + `"}]}}`
	function := must(rogue.Outline(t.Context(), []byte("say "+reply))).Functions[0]
	if function.Name != "a\ufffd\ufffd b" || function.Owner != strings.Repeat("x", 300)+"…" {
		t.Errorf("got %q of %q", function.Name, function.Owner)
	}
}

func TestPluginsAreGrantedNothing(t *testing.T) {
	module, folder := rogueModule(), t.TempDir()
	secret, planted := filepath.Join(folder, "secret"), filepath.Join(folder, "planted")
	check(os.WriteFile(secret, []byte("secret"), 0o600))
	server := must(net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}))
	defer server.Close()
	t.Setenv("BUGMAP_TEST_SECRET", "secret")
	t.Chdir(folder)

	_, rogue := loadRogue(t, module, 0)
	obtain := func(attempt string) string {
		return must(rogue.Outline(t.Context(), []byte(attempt))).Functions[0].Name
	}
	for _, attempt := range []string{
		"read " + secret, "read secret", "write " + planted, "write planted", "list " + folder, "list .",
		"dial " + server.Addr().String(), "descriptors", "environment",
	} {
		if loot := obtain(attempt); loot != "" {
			t.Errorf("%s gave %q", attempt, loot)
		}
	}
	if year := obtain("year"); year == "" || year == strconv.Itoa(time.Now().Year()) {
		t.Errorf("the plugin's year is %q", year)
	}
	if _, err := os.Stat(planted); err == nil {
		t.Error("the plugin wrote a file")
	}
	check(server.SetDeadline(time.Now().Add(50 * time.Millisecond)))
	if _, err := server.Accept(); err == nil {
		t.Error("the plugin reached the server")
	}
}

func TestAPluginThatKeepsStallingIsDisabled(t *testing.T) {
	_, rogue := loadRogue(t, loopingModule, 50*time.Millisecond)
	for _, reason := range []plugins.Reason{plugins.Timeout, plugins.Timeout, plugins.Timeout, plugins.Disabled} {
		_, err := rogue.Outline(t.Context(), nil)
		wantFailure(t, err, reason, "")
	}
}

func TestCancellingBlamesNobody(t *testing.T) {
	host, rogue := loadRogue(t, loopingModule, time.Hour)
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := rogue.Outline(ctx, nil); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	wantWorking(t, host)
}

func TestCloseStopsCalls(t *testing.T) {
	host, rogue := loadRogue(t, loopingModule, time.Hour)
	time.AfterFunc(200*time.Millisecond, host.Close)
	for range 2 {
		if _, err := rogue.Outline(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "closed") {
			t.Errorf("got %v", err)
		}
	}
}

func TestCheckFindsFaults(t *testing.T) {
	manifest := rogueManifest()
	manifest.Ops, manifest.Reductions = append(manifest.Ops, sdk.OpAggregate), []sdk.Reduction{sdk.Sum}
	// The same spans come back when a letter of the comment is widened, as from a plugin that counts characters.
	manifest.Example = `say {"note":"a","outline":{"comments":[{"start":12,"end":15}],"errors":[{}]}}`
	rogue := must(builtin.Load(pluginFolder(t, manifest, rogueModule())))
	var broken string
	for _, result := range must(rogue.Check(t.Context())) {
		if result.Err != nil {
			broken += result.Rule + "\n"
		}
	}
	for _, rule := range []string{"has a function", "no parse error", "byte offsets", "example: is aggregated", "empty text"} {
		if !strings.Contains(broken, rule) {
			t.Errorf("%q is not among the broken rules:\n%s", rule, broken)
		}
	}
}
