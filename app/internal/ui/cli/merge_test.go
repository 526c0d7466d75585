package cli

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

var reportEndings = strings.Fields("json sarif md csv html txt")

func outputsIn(folder string) (args []string) {
	for _, ending := range reportEndings {
		args = append(args, "-o", filepath.Join(folder, "report."+ending))
	}
	return args
}

func manyFiles() map[string]string {
	files := map[string]string{"notes.md": "Notes.", "blank.py": "\n", "broken.py": "def f(:\n" + function("g")}
	for i := range 8 {
		files[fmt.Sprintf("src/%d.py", i)] = function(
			fmt.Sprint("first", i),
		) + "# bugmap:ignore known\n" + function(
			fmt.Sprint("second", i),
		)
	}
	return files
}

func scanShards(t *testing.T, count int, args ...string) (shards []string) {
	t.Helper()
	folder := t.TempDir()
	for index := 1; index <= count; index++ {
		shards = append(shards, filepath.Join(folder, fmt.Sprint(index, ".jsonl")))
		scanTiny(
			t,
			append(
				[]string{"--shard", fmt.Sprint(index, "/", count), "-o", shards[index-1]},
				args...)...).want(t, exitDone, "wrote shard")
	}
	return shards
}

func TestMergedShardsEqualTheSingleRunInEveryFormat(t *testing.T) {
	enterRepository(t, manyFiles())
	scanTiny(t, "--write-baseline").want(t, exitDone, "")
	save(t, map[string]string{"src/3.py": function("added") + edited("first3")})
	for _, args := range [][]string{{"--no-cache"}, {"--no-cache", "--diff", "main"}} { // with the second, two shards are empty
		single, merged, reporting := t.TempDir(), t.TempDir(), []string{"--top", "0", "--fail-on", "new"}
		scanTiny(t, append(append(outputsIn(single), args...), reporting...)...).want(t, exitUnmet, "met by 1 of")
		shards := scanShards(t, 3, args...)
		run(
			t,
			append(
				append([]string{"merge", shards[2], shards[0], shards[1]}, outputsIn(merged)...),
				reporting...)...).want(t, exitUnmet, "met by 1 of")
		for _, ending := range reportEndings {
			if want, got := read(t, single+"/report."+ending), read(t, merged+"/report."+ending); got != want {
				t.Errorf("%q: the %s reports differ:\n%.3000s\n%.3000s", args, ending, want, got)
			}
		}
	}
}

func TestAMissingOrMismatchedShardIsAnError(t *testing.T) {
	enterAudited(t, manyFiles())
	shards, others := scanShards(t, 2), t.TempDir()
	other := func(name string, args ...string) string {
		path := filepath.Join(others, name+".jsonl")
		scanTiny(t, append(args, "-o", path)...).want(t, exitDone, "wrote shard")
		return path
	}
	altered := func(name, old, replacement string) string {
		path := filepath.Join(others, name+".jsonl")
		save(t, map[string]string{path: strings.Replace(read(t, shards[1]), old, replacement, 1)})
		return path
	}
	second := read(t, shards[1])
	for want, shard := range map[string]string{
		"are both shard 1/2":   shards[0],
		"the number of shards": other("count", "--shard", "2/3"),
		"the method":           other("unit", "--shard", "2/2", "--unit", "function"),
		"the paths":            other("paths", "--shard", "2/2", "src"),
		"the model":            altered("model", `"model":"`, `"model":"other`),
		"made by bugmap 9":     altered("tool", `"bugmap":"`, `"bugmap":"9`),
		"update bugmap":        altered("version", `"version":1`, `"version":2`),
		"ends too soon":        altered("cut", second[strings.LastIndex(second, `{"path"`):], ""),
		"is damaged at":        altered("lines", `"end_line":`, `"end_line":99`),
		"is not a shard":       "notes.md",
	} {
		run(t, "merge", shards[0], shard).want(t, exitFailed, want)
	}
	run(t, "merge", shards[0]).want(t, exitFailed, "shards are missing: 2/2")
	run(
		t,
		"merge",
		shards[0],
		altered("saved", second, "\ufeff"+strings.ReplaceAll(second, "\n", "\r\n")),
	).want(t, exitDone, "")

	save(t, map[string]string{"late.py": function("late")})
	run(t, "merge", shards[0], shards[1]).want(t, exitFailed, "not those that were scanned")
	run(t, "merge", shards[0], other("tree", "--shard", "2/2")).want(t, exitFailed, "the files that were there")
}
