package cli

import (
	"strings"
	"testing"
)

func TestATraceOfAnotherVersionIsFollowedByItsNames(t *testing.T) {
	const code = "def parse(s):\n    return int(s[1])\n\ndef walk(n):\n    return parse(n)\n"
	const trace = "Traceback (most recent call last):\n  File \"/srv/lib.py\", line 5, in walk\n" +
		"  File \"/srv/lib.py\", line 2, in parse\nIndexError: x\n"
	const added = "def added(a):\n    return a * 2\n\n"
	for text, want := range map[string]struct {
		first   string
		isStale bool
	}{
		code:         {"#1 lib.py:2 in parse", false},
		added + code: {"#1 lib.py:5 in parse", true},
		added:        {"", true},
	} {
		enter(t, map[string]string{"lib.py": text, "crash.log": trace})
		o := run(t, "scan", "--model", tiny, "--probe", "none", "--trace", "crash.log")
		isStale := strings.Contains(o.stdout, "another version of lib.py")
		if !strings.Contains(o.stdout, want.first) || isStale != want.isStale ||
			strings.Contains(o.stdout, "in added") {
			t.Errorf("want %+v, got %+v", want, o)
		}
	}
}

func TestTwoHunksThatEachBreakATestAreBothNamed(t *testing.T) {
	const code = "def rate():\n    return 10\n\n\n\ndef fee():\n    return 2\n"
	enterTested(t, map[string]string{
		"lib.py":      code,
		"test_lib.py": "from lib import *\ndef test_it():\n    ok = rate() + fee() == 12\n    assert ok\n",
	})
	git(t, "init", "-q")
	commitAll(t)
	writeAll(t, map[string]string{"lib.py": strings.NewReplacer("10", "50", "2", "7").Replace(code)})
	o := run(t, "scan", "--tests", "--trust", "--model", tiny, "--edits", "source")
	if !strings.Contains(o.stdout, "That takes 2 of their 2 hunks") ||
		strings.Contains(o.stdout, "reverting it passes") {
		t.Errorf("%+v", o)
	}
}
