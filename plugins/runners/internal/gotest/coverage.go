package gotest

import (
	"path"
	"strconv"
	"strings"

	"bugmap/plugins/sdk"
)

// parseProfile gives the blocks that were entered, by file. A line reads "file:3.14,5.2 statements count".
func parseProfile(profile string) map[string][]block {
	entered := map[string][]block{}
	for line := range strings.Lines(profile) {
		line = strings.TrimRight(line, "\r\n")
		colon := strings.LastIndexByte(line, ':')
		if colon < 0 || strings.HasSuffix(line, " 0") {
			continue
		}
		fields := strings.FieldsFunc(line[colon+1:], func(c rune) bool { return c < '0' || c > '9' })
		if len(fields) != 6 {
			continue
		}
		var n [6]int
		for i, field := range fields {
			n[i], _ = strconv.Atoi(field)
		}
		entered[line[:colon]] = append(entered[line[:colon]], block{positionAt(n[0], n[1]), positionAt(n[2], n[3]), n[5]})
	}
	return entered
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
		content = j.salvageProfile(p, b, t, flags, profile)
	}
	result.Lines = sdk.Lines{}
	stack := t.stack()
	for name, entered := range parseProfile(string(content)) {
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

// salvageProfile gets what it can for a test that ended without writing its profile.
func (j *job) salvageProfile(p *testPackage, b *binary, t *transcript, flags []string, profile string) []byte {
	// os.Exit, and so log.Fatal, leaves the counters in Go's binary format.
	if counters, _ := j.machine.Glob(path.Join(path.Dir(profile), "covcounters.*")); len(counters) > 0 {
		if _, err := j.goCommand(nil, "tool", "covdata", "textfmt", "-i="+path.Dir(profile), "-o="+profile); err == nil {
			if content, err := j.machine.Read(profile); err == nil {
				return content
			}
		}
	}
	j.note("Go writes no coverage when a test ends as one in " + p.importPath + " did: its lines are those of its stack, and of a sample taken before the end.")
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
