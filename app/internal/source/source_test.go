package source

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEveryWayOfSavingGivesTheSameText(t *testing.T) {
	for name, content := range map[string]string{
		"clean":            "a\n\né\n",
		"CRLF":             "a\r\n\r\né\r\n",
		"CR":               "a\r\ré\r",
		"mixed":            "a\r\n\né\n",
		"BOM":              "\ufeffa\n\né\n",
		"no final newline": "a\n\né",
		"UTF-16LE":         "\xff\xfea\x00\r\x00\n\x00\n\x00\xe9\x00",
		"UTF-16BE":         "\xfe\xff\x00a\x00\n\x00\n\x00\xe9",
	} {
		if f := New("f", []byte(content)); f.Text != "a\n\né\n" || f.LineCount() != 3 || f.Line(3) != "é" {
			t.Errorf("%s: %q", name, f.Text)
		}
	}
}

func TestStrayBytesAreKept(t *testing.T) {
	for _, text := range []string{"caf\xe9\n", "a\rb\n"} {
		if got := Decode([]byte(text)); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestFilesUnfitToScan(t *testing.T) {
	root := t.TempDir()
	for name, c := range map[string]struct {
		content string
		want    Reason
	}{
		"fit.js":       {"let a = 1\n", ""},
		"admin.js":     {strings.Repeat("let a = 1\n", 200) + strings.Repeat("x", 2000), ""},
		"logo.js":      {"let logo = 'data:image/png;base64," + strings.Repeat("AAAA", 5000) + "'\nshow(logo)\n", ""},
		"fonts.js":     {"let font = 'data:font/woff;base64," + strings.Repeat("AAAA", 99000) + "'\n", Minified},
		"image.png":    {"\x89PNG\x00\x00", Binary},
		"app_de.ts":    {"\ufeff<?xml version=\"1.0\"?>\n<TS language=\"de\"></TS>\n", NotSource},
		"blank.py":     {" \r\n\r\n", Empty},
		"app.MIN.js":   {"let a=1", Minified},
		"bundle.js":    {strings.Repeat("a=1;", 500), Minified},
		"generated.go": {strings.Repeat("x\n", SizeLimit), Oversized},
	} {
		if err := os.WriteFile(filepath.Join(root, name), []byte(c.content), 0o600); err != nil {
			t.Fatal(err)
		}
		if file, skip := (Location{Root: root, Name: name, Path: name}).Read(); skip.Reason != c.want ||
			(file == nil) != (c.want != "") {
			t.Errorf("%s: %v", name, skip)
		}
	}
}

func TestReadingCannotLeaveTheRoot(t *testing.T) {
	root, secret := t.TempDir(), filepath.Join(t.TempDir(), "secret")
	if err := os.WriteFile(secret, []byte("key"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(secret, filepath.Join(root, "a.py")); err != nil {
		t.Skip(err)
	}
	if file, skip := (Location{Root: root, Name: "a.py"}).Read(); file != nil || skip.Reason != Unreadable {
		t.Errorf("read %v, %v", file, skip)
	}
}

func FuzzLinesCoverTheText(f *testing.F) {
	for _, seed := range []string{"", "\n", "a\r\nb", "\xff\xfe\x00", "\xef\xbb\xbf\xff\r"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		file, joined := New("f", content), ""
		for line := 1; line <= file.LineCount(); line++ {
			joined += file.Line(line) + "\n"
			if span := file.LineSpan(line); file.LineAt(span.Start) != line || file.LineAt(span.End-1) != line {
				t.Fatalf("line %d is at %v", line, span)
			}
		}
		if joined != file.Text {
			t.Fatalf("%q is not %q", joined, file.Text)
		}
	})
}
