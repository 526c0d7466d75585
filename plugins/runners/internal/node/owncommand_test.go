package node

import (
	"strings"
	"testing"

	"bugmap/plugins/sdk"
)

func TestOwnCommands(t *testing.T) {
	scripts := map[string]string{
		"test": "vitest", "lint": "eslint .", "all": "npm run lint && jest", "unit": "jest", "postunit": "eslint .",
		"both": "pnpm lint && TZ=UTC pnpm globs", "globs": `node --test a/*.js "b/**"`, "dev": "vitest watch src",
	}
	for _, c := range []struct {
		command, want string
		approximate   bool
	}{
		{"npm test", "npm test", false},
		{"jest -w 2 --watchman=false", "jest -w 2 --watchman=false", false},
		{"npm run all", "npm run all", true},
		{"npm run unit", "npm run unit", true},
		{"c8 node --test", "c8 node --test", true},
		{"env NODE_OPTIONS=--no-warnings vitest", "env NODE_OPTIONS=--no-warnings vitest", true},
		{"pnpm both", `sh -c eslint . && (export 'TZ=UTC'; node --test a/*.js "b/**")`, true},
		{"yarn test it's", `sh -c vitest 'it'\''s'`, true},
		{"pnpm exec vitest run", "sh -c 'vitest' 'run' '--run'", true},
		{"npm run dev", "sh -c 'vitest' 'src' '--run'", true},
		{"jest --watchAll", "sh -c 'jest' '--watch=false' '--watchAll=false'", true},
		{"node --test --watch-path src a.js", "sh -c 'node' '--test' 'a.js'", true},
	} {
		words := strings.Fields(c.command)
		v, _ := parseCommand(words, scripts)
		own := ownCommand(sdk.Setup{Root: "/p", Original: "/p", Suite: sdk.Suite{Command: words}}, v, scripts, false)
		if got := strings.Join(own.Args, " "); got != c.want || own.Approximate != c.approximate {
			t.Errorf("%s gives %s, approximate %t", c.command, got, own.Approximate)
		}
	}
}
