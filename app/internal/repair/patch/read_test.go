package patch

import (
	"fmt"
	"strings"
	"testing"

	"bugmap/app/internal/source"
)

func TestADiffIsReadAsPeopleAndModelsWriteIt(t *testing.T) {
	const body = " b\n\n-c\n+C\n+D\n"
	const plain = "--- a/x.py\n+++ b/x.py\n@@ -2,3 +2,4 @@\n" + body
	file := source.New("x.py", []byte("\ufeffa\r\nb\r\n\r\nc\r\ne"))
	for _, text := range []string{
		plain,
		"\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"diff --git a/x.py b/x.py\nindex 1..2 100644\n" + plain + "-- \n2.56.0\n",
		"Here it is:\n```diff\n--- x.py\n+++ x.py\n@@ -40,9 +40,1 @@ def f():\n" + body + "```\n",
		"--- a/x.py\n+++ b/x.py\n@@ ... @@\n" + body + "\n\n",
	} {
		diffs, err := ReadDiff(text, isFile)
		if err != nil || len(diffs) != 1 || diffs[0].Path != "x.py" {
			t.Fatalf("%q: %+v, %v", text, diffs, err)
		}
		edits, err := diffs[0].Edits(file)
		if got := string(file.Splice(edits...)); err != nil || got != "\ufeffa\r\nb\r\n\r\nC\r\nD\r\ne" {
			t.Errorf("%q gave %q, %v", text, got, err)
		}
	}
	if _, err := ReadDiff("change c to C", isFile); err == nil {
		t.Error("prose was read")
	}
	diffs, _ := ReadDiff(strings.Replace(plain, "-c", "-z", 1), isFile)
	if _, err := diffs[0].Edits(file); err == nil || !strings.Contains(err.Error(), "hunk 1 does not fit x.py") {
		t.Error(err)
	}
}

func TestNoChangeOfADiffIsLeftOut(t *testing.T) {
	file := source.New("x.py", []byte("a\nb\nc\nd\ne\n"))
	const head = "--- a/x.py\n+++ b/x.py\n"
	const first, last = "@@ -1,2 +1,2 @@\n-a\n+A\n b\n", "@@ -5 +5 @@\n-e\n+E\n"
	for text, want := range map[string]string{
		head + last + first:                               "A\nb\nc\nd\nE\n",
		head + first + "\n- it is now a capital\n":        "A\nb\nc\nd\ne\n",
		head + first + "\nWhy:\n- it is now a capital\n":  "A\nb\nc\nd\ne\n",
		head + first + "```\n+ one more remark\n":         "A\nb\nc\nd\ne\n",
		"--- x.py\t2020-01-01\n+++ /else/y.py\n" + first:  "A\nb\nc\nd\ne\n",
		"--- x.py\n+++ -\n" + first:                       "A\nb\nc\nd\ne\n",
		head + "@@ -1,4 +1,4 @@\n-a\n+A\n b\nc\n-d\n+D\n": "line 7 of the patch is inside a hunk",
		head + first + "c\n-d\n":                          "line 7 of the patch is inside a hunk",
		head + "@@ -1,2 +1,2 @@\n-z\n+a\n b\n":            "the file has this change already",
		head + "@@ -1,2 +1,2 @@\n-a\n+A\n  b\n":           `the file has no line " b"`,
		head + "@@ -1,2 +1,2 @@\n-a\n+A\n c\n":            "not one after the other",
		head + first + first:                              "those of an earlier hunk",
	} {
		var edits []source.Edit
		diffs, err := ReadDiff(text, isFile)
		if err == nil && diffs[0].Path == "x.py" {
			edits, err = diffs[0].Edits(file)
		}
		got := string(file.Splice(edits...))
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q gave %q, not %q", text, got, want)
		}
	}
}

func TestAHunkThatFitsTwoPlacesGoesByItsHeadingOrIsRefused(t *testing.T) {
	file := source.New("x.py", []byte("def low():\n  a\n\n\n\ndef high():\n  a\n"))
	const hunk = "\n-  a\n+  b\n"
	for headers, want := range map[string]string{
		"@@ -3 +3 @@ def high():":       "  a\n\n\n\ndef high():\n  b",
		"@@ def high():":                "  a\n\n\n\ndef high():\n  b",
		"@@ -2 +2 @@ def high():":       "  b\n\n\n\ndef high():\n  a",
		"@@ -8 +8 @@":                   "  a\n\n\n\ndef high():\n  b",
		"@@ -4 +4 @@":                   "fits x.py at both line 2 and line 7",
		"@@ -4 +4 @@" + hunk + "@@ ...": "  b\n\n\n\ndef high():\n  b",
	} {
		diffs, err := ReadDiff("--- a/x.py\n+++ b/x.py\n"+headers+hunk, isFile)
		if err != nil {
			t.Fatal(err)
		}
		edits, err := diffs[0].Edits(file)
		if got := fmt.Sprint(string(file.Splice(edits...)), err); !strings.Contains(got, want) {
			t.Errorf("%q gave %q", headers, got)
		}
	}
}

func isFile(path string) bool { return path == "x.py" || path == "src/y.py" }

func TestADiffOfTwoCopiesNamesTheProjectsFile(t *testing.T) {
	const hunk = "@@ -1 +1 @@\n-a\n+A\n"
	for head, want := range map[string]string{
		"diff -ru old/src/y.py new/src/y.py\n--- old/src/y.py\t2020-01-01\n+++ new/src/y.py\t2020-01-02\n": "src/y.py",
		"--- /one/shop/src/y.py\n+++ /two/shop/src/y.py\n":                                                 "src/y.py",
		"--- ./src/y.py\n+++ ../mended/src/y.py\n":                                                         "src/y.py",
		"--- src/y.py\n+++ mended/y.py\n":                                                                  "src/y.py",
		"--- src/y.py.orig\n+++ src/y.py\n":                                                                "src/y.py",
		"diff --git i/src/y.py w/src/y.py\n--- i/src/y.py\n+++ w/src/y.py\n":                               "src/y.py",
		"--- old/src/z.py\n+++ new/src/z.py\n":                                                             "src/z.py",
	} {
		diffs, err := ReadDiff(head+hunk, isFile)
		if err != nil || diffs[0].Path != want {
			t.Errorf("%q gave %+v and %v, not %s", head, diffs, err, want)
		}
	}
	diffs, err := ReadDiff(
		"--- old/z.py\t1970-01-01 00:00:00.000000000 +0000\n+++ new/z.py\n@@ -0,0 +1 @@\n+a\n",
		isFile,
	)
	if err != nil || diffs[0].Path != "z.py" || !diffs[0].IsNew {
		t.Errorf("a new file gave %+v and %v", diffs, err)
	}
}
