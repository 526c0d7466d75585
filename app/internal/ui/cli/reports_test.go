package cli

import (
	"encoding/csv"
	"net/url"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/xeipuuv/gojsonschema"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"bugmap/app/internal/project"
)

// sarifSchema is OASIS's for SARIF 2.1.0. go-sarif holds it in a constant, but checks only its own types against it.
func sarifSchema(t *testing.T) *gojsonschema.Schema {
	t.Helper()
	folder, err := exec.Command("go", "list", "-f", "{{.Dir}}", "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif").
		Output()
	check(t, err)
	code := read(t, filepath.Join(strings.TrimSpace(string(folder)), "schema.go"))
	schema, err := gojsonschema.NewSchema(
		gojsonschema.NewStringLoader(code[strings.Index(code, "`")+1 : strings.LastIndex(code, "`")]),
	)
	check(t, err)
	return schema
}

func TestEveryReportRecordsTheAuditAndKeepsTextAsText(t *testing.T) {
	const (
		oddPath = "src/=1+1 <b>#é%20[x](y).py"
		markup  = "<img src=x onerror=alert(1)> ``` [link](http://example.com) {0} \x1b[2J"
	)
	schema := sarifSchema(t)
	enterRepository(t, map[string]string{
		oddPath: "def marked(v):\n    -v + len('''\n```\n''') + len('" + markup + "')\n\n\n" + function("alarm"),
		"src/b.py": function(
			"fixed",
		) + "# bugmap:ignore =cmd " + markup + "\n" + function(
			"quiet",
		),
		"src/@<i>.md": "Notes.",
	})
	findings := audited(t, "--write-baseline").Findings
	save(t, map[string]string{
		".bugmap/triage.json": triageOf(
			t,
			findings,
			map[string]project.Verdict{"marked": project.Bug, "alarm": project.FalseAlarm},
			"=SUM(A1);=SUM(A2)\n"+markup,
		),
		"src/b.py": strings.Replace(read(t, "src/b.py"), "fixed", "added", 2),
	})
	t.Chdir("src")
	out := t.TempDir()
	commit := audited(t, outputsIn(out)...).Audit.Commit
	for _, ending := range []string{"json", "sarif", "md", "csv"} {
		content := read(t, out+"/report."+ending)
		for _, want := range []string{commit, "testdata/tiny", "not source", "false alarm", "=SUM(A1)", "=cmd", "fixed"} {
			if len(commit) != 40 || !strings.Contains(content, want) || strings.Contains(content, "\x1b") {
				t.Errorf("the %s report lacks %q, or has a raw escape", ending, want)
			}
		}
	}

	t.Run("SARIF", func(t *testing.T) {
		content := read(t, out+"/report.sarif")
		for text, isValid := range map[string]bool{
			content: true, scanTiny(t, "--format", "sarif", "--only", "confirmed", "--no-project-config").stdout: true,
			strings.Replace(content, `"ruleIndex"`, `"index"`, 1): false,
		} {
			result, err := schema.Validate(gojsonschema.NewStringLoader(text))
			if check(t, err); result.Valid() != isValid {
				t.Errorf("want valid to be %v, got %v for %s", isValid, result.Errors(), text)
			}
		}
		log, err := sarif.FromString(content)
		check(t, err)
		got := map[string]string{}
		for _, result := range log.Runs[0].Results {
			uri, err := url.Parse(*result.Locations[0].PhysicalLocation.ArtifactLocation.URI)
			check(t, err)
			got[uri.Path] += result.Level + " " + *result.BaselineState
			if message := *result.Message.Text; strings.Contains(message, "[link]") ||
				strings.Contains(message, " {0}") {
				t.Errorf("a link or a placeholder in %s", message)
			}
		}
		if len(got) != 2 || got[oddPath] != "warning unchanged" || got["src/b.py"] != "note new" {
			t.Errorf("%q", got)
		}
	})

	t.Run("CSV", func(t *testing.T) {
		content := strings.TrimPrefix(read(t, out+"/report.csv"), "\ufeff")
		for _, separator := range ",;" {
			table := csv.NewReader(strings.NewReader(content))
			if table.Comma = separator; separator == ';' {
				table.LazyQuotes, table.FieldsPerRecord = true, -1
			}
			rows, err := table.ReadAll()
			check(t, err)
			for _, row := range rows {
				for _, cell := range row {
					if regexp.MustCompile(`^\s*[=+\-@]`).MatchString(cell) {
						t.Errorf("a formula: %s", cell)
					}
				}
			}
		}
		if !strings.Contains(content, ",'=1+1 <b>") {
			t.Error(content)
		}
	})

	t.Run("Markdown", func(t *testing.T) {
		var page strings.Builder
		renderer := goldmark.New(
			goldmark.WithExtensions(extension.GFM),
			goldmark.WithRendererOptions(html.WithUnsafe()),
		)
		check(t, renderer.Convert([]byte(read(t, out+"/report.md")), &page))
		ours := regexp.MustCompile(`</?(h[123]|ul|li|p|pre|strong|code( class="language-text")?)>`)
		if rest := ours.ReplaceAllString(page.String(), ""); strings.Contains(rest, "<") ||
			strings.Count(rest, "&lt;img src=x") < 4 {
			t.Error(page.String())
		}
	})
}
