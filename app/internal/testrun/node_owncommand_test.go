package testrun

import "testing"

func TestNodeOwnCommandEndsAsTheTestsDo(t *testing.T) {
	for name, c := range map[string]struct{ command, script, head, config string }{
		"npm":           {"npm test", "node --test", nodeHead, ""},
		"pnpm":          {"pnpm test", "node --test *.test.js", nodeHead, ""},
		"node watch":    {"npm test", "node --test --watch", nodeHead, ""},
		"vitest":        {"npm test", "vitest", vitestHead, ""},
		"vitest watch":  {"npm test", "vitest watch", vitestHead, ""},
		"vitest config": {"npm test", "vitest", vitestHead, "export default { test: { watch: true } };"},
		"jest watch":    {"jest --watchAll", "", jestHead, ""},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{"a.test.js": c.head + passes}
			if c.script != "" {
				files["package.json"] = `{"type": "module", "scripts": {"test": "` + c.script + `"}}`
			}
			if c.config != "" {
				files["vitest.config.js"] = c.config
			}
			harness := openNode(t, c.command, files)
			suite := harness.Suites()[0].Name
			if own := must(harness.RunOwnCommand(t.Context(), suite, 60, nil)); !own.Ended || own.Code != 0 {
				t.Errorf("green: %+v", own)
			}
			editNode(t, harness, "a.test.js", c.head+fails)
			if own := must(harness.RunOwnCommand(t.Context(), suite, 60, nil)); !own.Ended || own.Code != 1 {
				t.Errorf("red: %+v", own)
			}
		})
	}
}
