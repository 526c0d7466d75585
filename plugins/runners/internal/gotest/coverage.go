package gotest

import (
	"path"
	"strings"

	"golang.org/x/tools/cover"

	"bugmap/plugins/sdk"
)

// parseProfile gives the blocks that were entered, by file.
func parseProfile(profile string) (map[string][]block, error) {
	// Most blocks are not entered, and need no parsing. A process that was killed may have left half a line.
	var kept strings.Builder
	for line := range strings.Lines(profile) {
		if strings.HasSuffix(line, "\n") && !strings.HasSuffix(line, " 0\n") {
			kept.WriteString(line)
		}
	}
	files, err := cover.ParseProfilesFromReader(strings.NewReader(kept.String()))
	entered := map[string][]block{}
	for _, file := range files {
		for _, b := range file.Blocks {
			start := positionAt(b.StartLine, b.StartCol)
			end := positionAt(b.EndLine, b.EndCol)
			entered[file.FileName] = append(entered[file.FileName], block{start, end, b.Count})
		}
	}
	return entered, err
}

// cover runs one test with coverage.
func (j *job) cover(p *testPackage, b *binary, name string) error {
	folder := path.Join(j.setup.Scratch, "coverage")
	profile := path.Join(folder, "profile")
	if err := j.machine.Remove(folder); err != nil {
		return err
	}
	if err := j.machine.Write(path.Join(folder, ".keep"), nil); err != nil {
		return err
	}
	flags := []string{"-test.run=" + exactly(name), "-test.coverprofile=" + profile}
	t, err := j.launch(p, b, flags, "GOCOVERDIR="+folder)
	if err != nil {
		return err
	}
	result, found := t.result(p, name)
	if !found {
		return nil
	}
	content, err := j.machine.Read(profile)
	if err != nil {
		content = j.recoverProfile(p, b, t, flags, profile)
	}
	blocks, err := parseProfile(string(content))
	if err != nil {
		j.note("The coverage of " + result.ID + " cannot be read, so its lines are those of its stack: " + err.Error())
	}
	result.Lines = sdk.Lines{}
	stack := t.stack()
	for name, entered := range blocks {
		if l := j.layoutOf(b, name); l != nil {
			result.Lines[l.file] = l.lines(entered, stack)
			j.summary.Loaded[l.file] = l.globals
		}
	}
	for _, frame := range stack {
		if j.isInProject(frame.File) && !strings.HasSuffix(frame.File, "_test.go") {
			result.Lines[frame.File] = append(result.Lines[frame.File], frame.Line)
		}
	}
	j.report(result)
	return nil
}

// recoverProfile gets what it can for a test that ended without writing its profile.
func (j *job) recoverProfile(p *testPackage, b *binary, t *transcript, flags []string, profile string) []byte {
	// os.Exit, and so log.Fatal, leaves the counters in Go's binary format.
	if counters, _ := j.machine.Glob(path.Join(path.Dir(profile), "covcounters.*")); len(counters) > 0 {
		if _, err := j.goCommand(
			nil,
			"tool",
			"covdata",
			"textfmt",
			"-i="+path.Dir(profile),
			"-o="+profile,
		); err == nil {
			if content, err := j.machine.Read(profile); err == nil {
				return content
			}
		}
	}
	j.note(
		"Go writes no coverage when a test ends as one in " + p.importPath + " did: its lines are those of its " +
			"stack, and of a sample taken before the end.",
	)
	if t.ending.TimedOut {
		return nil
	}
	if _, err := j.launch(p, b, flags, "BUGMAP_SAMPLED_PROFILE="+profile); err != nil {
		return nil
	}
	content, _ := j.machine.Read(profile + ".sample")
	return content
}

func (j *job) layoutOf(b *binary, name string) *layout {
	if l, known := j.layouts[name]; known {
		return l
	}
	file := name
	if folder, found := b.covered[path.Dir(name)]; found {
		file = path.Join(folder, path.Base(name))
	}
	j.layouts[name] = nil
	if source, err := j.machine.Read(file); err == nil {
		j.layouts[name] = newLayout(file, source)
	} else {
		j.note("The coverage of " + name + " is left out, as there is no such source file.")
	}
	return j.layouts[name]
}
