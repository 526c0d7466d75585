package gotest

import (
	"bugmap/plugins/runners/internal/paths"

	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bugmap/plugins/sdk"
)

// chooserSource is laid over each package that has variants. Its name sorts first, so it is initialised first. The
// choice is in a file, as a test may start its own binary with another environment.
const chooserName, chooserSource = "0bugmap.go", `package %s

import (
	bugmapos "os"
	bugmapstrconv "strconv"
)

var bugmapChosen = func() int {
	text, _ := bugmapos.ReadFile(%q)
	number, _ := bugmapstrconv.Atoi(string(text))
	return number
}()
`

// mostRounds is how often a build is tried. The compiler keeps some errors back until the others are gone.
const mostRounds = 5

// editBatch is edits that are built into one binary for each package with tests, of which a run chooses one.
type editBatch struct {
	files map[string]*variedFile // nil for one that can have no variants
	// numbers has each edit that is in it, and errors what the compiler says of those that do not build.
	numbers  map[editKey]int
	errors   map[int]string
	binaries map[*testPackage]*binary // nil where the batch does not build
}

type editKey struct {
	file, replacement string
	start, end        int
}

func keyOf(edit sdk.Splice) editKey {
	return editKey{edit.File, string(edit.Replacement), edit.Start, edit.End}
}

// gather reads the files, which must be unedited.
func (r *Runner) gather(edits []sdk.Splice) (*editBatch, error) {
	batch := &editBatch{
		files:    map[string]*variedFile{},
		numbers:  map[editKey]int{},
		errors:   map[int]string{},
		binaries: map[*testPackage]*binary{},
	}
	for i, edit := range edits {
		f, known := batch.files[edit.File]
		if !known {
			source, err := r.machine.Read(edit.File)
			if err != nil {
				return nil, err
			}
			f = newVariedFile(path.Join(r.setup.Root, edit.File), len(batch.files), source)
			batch.files[edit.File] = f
		}
		if f != nil && batch.numbers[keyOf(edit)] == 0 && f.add(firstEdit+i, edit) {
			batch.numbers[keyOf(edit)] = firstEdit + i
		}
	}
	return batch, nil
}

// choose has the batch's binaries run the plan's edit, if they hold it.
func (j *job) choose() (err error) {
	s := j.plan.Screening
	switch {
	case s == nil:
		return nil
	case s.Edit == nil && !s.Again:
		if j.batch, err = j.gather(s.Upcoming); err != nil {
			return err
		}
	}
	if j.batch == nil || len(j.batch.numbers) == 0 {
		return nil
	}
	if j.chosen = unedited; s.Edit != nil {
		j.chosen = j.batch.numbers[keyOf(*s.Edit)]
	}
	return j.machine.Write(j.inBatchFolder("chosen"), []byte(strconv.Itoa(j.chosen)))
}

func (r *Runner) inBatchFolder(name string) string { return path.Join(r.setup.Scratch, "batch", name) }

// binaryFor gives the batch's binary if that holds the edit, and otherwise one of the code as it is now.
func (j *job) binaryFor(p *testPackage) (b *binary, err error) {
	if j.chosen == 0 {
		return j.build(p, j.plan.Coverage)
	}
	b, known := j.batch.binaries[p]
	if !known {
		if b, err = j.buildBatch(p); err != nil {
			return nil, err
		}
		j.batch.binaries[p] = b
	}
	if b == nil {
		return j.build(p, false)
	}
	if j.summary.Screened = true; j.batch.errors[j.chosen] != "" {
		return &binary{broken: j.batch.errors[j.chosen]}, nil
	}
	return b, nil
}

// buildBatch leaves out the variants that the compiler refuses. It gives nil if the fault is not theirs.
func (j *job) buildBatch(p *testPackage) (*binary, error) {
	for range mostRounds {
		flags, owners, err := j.overlayBatch()
		if err != nil {
			return nil, err
		}
		b := j.newBinary(p, "batch")
		if err := j.compile(p, b, flags); err != nil || b.broken == "" {
			return b, err
		}
		refused := errorsByVariant(b.broken, owners)
		if len(refused) == 0 || refused[unedited] != "" {
			break
		}
		for number, message := range refused {
			j.batch.errors[number] = message
		}
	}
	j.note("Edits do not build together with the tests of " + p.importPath + ", so each is built alone.")
	return nil, nil
}

// overlayBatch writes the files with their variants. owners has each one's, by the name of its stand-in.
func (j *job) overlayBatch() (flags []string, owners map[string][]int, err error) {
	replace, contents, owners := map[string]string{}, map[string][]byte{}, map[string][]int{}
	flags = []string{"-ldflags=" + j.linkFlags, "-overlay=" + j.inBatchFolder("overlay.json")}
	for _, f := range j.batch.files {
		if f == nil {
			continue
		}
		f.drop(j.batch.errors)
		varied, chooser := fmt.Sprintf("bugmap-varied-%d.go", f.number), fmt.Sprintf("chooser-%d.go", f.number)
		contents[varied], owners[varied] = f.render()
		contents[chooser] = fmt.Appendf(nil, chooserSource, f.syntax.Name.Name, j.inBatchFolder("chosen"))
		replace[f.name], replace[path.Join(path.Dir(f.name), chooserName)] = j.inBatchFolder(
			varied,
		), j.inBatchFolder(
			chooser,
		)
		folder, err := filepath.Rel(j.folder(), path.Dir(f.name))
		if err != nil {
			return nil, nil, err
		}
		// -e and -L give every error, each with the line that it is really on.
		flags = append(flags, "-gcflags=./"+paths.Slashed(folder)+"=-e -L -dwarf=false")
	}
	if contents["overlay.json"], err = json.Marshal(map[string]map[string]string{"Replace": replace}); err != nil {
		return nil, nil, err
	}
	for name, content := range contents {
		if err := j.machine.Write(j.inBatchFolder(name), content); err != nil {
			return nil, nil, err
		}
	}
	return flags, owners, nil
}

var variantError = regexp.MustCompile(`(?m)^(\S.*?)\[[^\]]*(bugmap-varied-\d+\.go):(\d+)[:\d]*\](: .*)$`)

// errorsByVariant gives the compiler's errors by the number of the variant that they are in.
func errorsByVariant(output string, owners map[string][]int) map[int]string {
	refused := map[int]string{}
	for _, match := range variantError.FindAllStringSubmatch(output, -1) {
		if line, _ := strconv.Atoi(match[3]); line < len(owners[match[2]]) && owners[match[2]][line] != 0 {
			refused[owners[match[2]][line]] += match[1] + match[4] + "\n"
		}
	}
	return refused
}

// canBatch reports whether the user's flags leave room for those of a batch.
func canBatch(buildFlags []string) bool {
	return !slices.ContainsFunc(buildFlags, func(flag string) bool {
		return strings.HasPrefix(flag, "-gcflags") || strings.HasPrefix(flag, "-compiler")
	})
}
