package node

import (
	"reflect"
	"testing"
)

func TestCommands(t *testing.T) {
	scripts := map[string]string{
		"test":     "npm run lint && cross-env TZ=UTC npm run unit",
		"lint":     "eslint .",
		"unit":     `jest -t "a b"`,
		"prebuilt": "tsc -p .",
		"built":    "c8 --all node --test 'dist/**/*.js'",
		"piped":    "jest | tee log",
		"circle":   "npm run circle",
	}
	for line, want := range map[string]invocation{
		"node --test": {Tool: nodeTest},
		"node --import tsx --test --test-reporter spec --test-name-pattern x a.ts": {Tool: nodeTest, NodeFlags: []string{"--import", "tsx"}, Args: []string{"--test-name-pattern=x", "a.ts"}},
		"node --test --test-global-setup ./setup.js --test_timeout 5 --test-shard 1/2 --inspect-brk --test-update-snapshots a=b.js": {
			Tool: nodeTest, GlobalSetup: "./setup.js", NodeFlags: []string{"--test_timeout", "5", "--test-update-snapshots"}, Args: []string{"--test-shard=1/2", "a=b.js"},
		},
		"c8 --lines 80 node --unhandled-rejections warn --test --test-coverage-lines 80 --test-rerun-failures state.json": {
			Tool: nodeTest, NodeFlags: []string{"--unhandled-rejections", "warn"}, Notes: []string{"`--test-coverage-lines=80` is left out: low coverage fails no test"},
		},
		"tsx --test":        {Tool: nodeTest, NodeFlags: []string{"--import", "tsx"}},
		"npx --no jest src": {Tool: jest, Args: []string{"src"}},
		"node --experimental-vm-modules node_modules/jest/bin/jest.js -i": {Tool: jest, NodeFlags: []string{"--experimental-vm-modules"}, Args: []string{"-i"}},
		"pnpm exec vitest run": {Tool: vitest, Args: []string{"run"}},
		"yarn vitest run":      {Tool: vitest, Args: []string{"run"}},
		"pnpm test cart":       {Tool: jest, Env: []string{"TZ=UTC"}, Args: []string{"-t", "a b", "cart"}, Omitted: []string{"eslint ."}},
		"npm run built -- a":   {Tool: nodeTest, Args: []string{"dist/**/*.js", "a"}, Builds: [][]string{{"-p", "."}}},
	} {
		if got, _ := parseCommand(splitScript(line)[0].words, scripts); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", line, got, want)
		}
	}
	for _, line := range []string{"pytest", "node app.js --test", "npm run piped", "npm run circle", "npm test -w a", "pnpm -r test", "vitest bench", "jest --listTests", "vitest --mergeReports=a", "c8 report", "npx", "jest $FILES"} {
		if got, ok := parseCommand(splitScript(line)[0].words, scripts); ok {
			t.Errorf("%s is taken for %+v", line, got)
		}
	}
}
