package findings

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"bugmap/app/internal/project"
)

// Placed is a decision, and where its line is now.
type Placed struct {
	project.Decision
	// File is nil if the line is in none of the files that were given.
	File *File
	// MayBeHidden means that it has no File, but that its line may be in a part of its file that did not parse.
	MayBeHidden bool
	at          position
}

// Line is the decision's line in File.
func (p Placed) Line() int { return p.at.line }

// Placement is some decisions, placed on some files.
type Placement struct {
	// Decisions are in the order in which they were given.
	Decisions []Placed
	// onFile has the indexes of the decisions that were placed on a file, and byStoredPath of those with a Path.
	onFile       map[*File][]int
	byStoredPath map[string][]int
	// followed has the pairs of a former and a present path that some decision has gone between.
	followed map[[2]string]bool
}

// Place finds the line of each decision, whatever the ranking. That is in the decision's own file, or else in another
// that its function has moved to. A copy of a function does not share its decisions.
func (t Triage) Place(ctx context.Context, decisions []project.Decision, files ...*File) *Placement {
	p := &Placement{onFile: map[*File][]int{}, byStoredPath: map[string][]int{}, followed: map[[2]string]bool{}}
	byName := map[string]*File{}
	for _, f := range files {
		byName[f.Name] = f
	}
	for i, d := range decisions {
		p.Decisions = append(p.Decisions, Placed{Decision: d})
		p.byStoredPath[d.Path] = append(p.byStoredPath[d.Path], i)
		if own := byName[d.Path]; own != nil {
			p.put(i, own, own.find(d))
			p.Decisions[i].MayBeHidden = p.Decisions[i].File == nil && own.mayHide(d)
		}
	}
	// previousFile is nil for one that is gone. One that cannot be read may still have its decisions' lines.
	previousFile := func(name string) (f *File, isKnown bool) {
		if !filepath.IsLocal(name) {
			return nil, false
		}
		if _, wasRead := byName[name]; !wasRead {
			byName[name], _ = t.Read(ctx, name)
		}
		return byName[name], byName[name] != nil || isGone(filepath.Join(t.Workspace.Root, name))
	}
	files = slices.SortedFunc(slices.Values(files), func(a, b *File) int { return strings.Compare(a.Name, b.Name) })
	// In the second round, code outside functions follows the functions of its file.
	for range 2 {
		for i := range p.Decisions {
			p.follow(i, files, previousFile)
		}
	}
	return p
}

// put places a decision on the first of some lines that has none.
func (p *Placement) put(index int, f *File, candidates []position) {
	for _, at := range candidates {
		isTaken := slices.ContainsFunc(p.onFile[f], func(other int) bool { return p.Decisions[other].at == at })
		if !isTaken {
			p.Decisions[index] = Placed{Decision: p.Decisions[index].Decision, File: f, at: at}
			p.onFile[f] = append(p.onFile[f], index)
			p.followed[[2]string{p.Decisions[index].Path, f.Name}] = true
			return
		}
	}
}

// follow looks in other files for a decision that has no place.
func (p *Placement) follow(index int, files []*File, previousFile func(string) (*File, bool)) {
	d := p.Decisions[index].Decision
	for _, f := range files {
		if p.Decisions[index].File != nil {
			return
		}
		if f.Name == d.Path || !f.mayHold(d) {
			continue
		}
		previous, isKnown := previousFile(d.Path)
		if !isKnown || previous != nil && previous.keeps(d) {
			return
		}
		found := f.find(d)
		if len(found) > 0 && p.hasMoved(d, previous, f, found[0]) {
			p.put(index, f, found)
		}
	}
}

// mayHold is a cheap filter that avoids outlining most files.
func (f *File) mayHold(d project.Decision) bool {
	if d.Function != "" && len(f.functions) > 0 {
		return f.functions[d.Function]
	}
	for _, word := range tokenPattern.FindAllString(d.Function+" "+strings.TrimSuffix(d.Code, "…"), 4) {
		if len(word) > 1 && !strings.Contains(f.Text, word) {
			return false
		}
	}
	return true
}

// keeps reports whether the file still has a decision's function or line.
func (f *File) keeps(d project.Decision) bool {
	return d.Function != "" && f.structure().hasFunction(d.Function) || len(f.find(d)) > 0
}

// distinctiveTokens is the length from which a line is unlikely to be in another file by chance.
const distinctiveTokens = 10

// hasMoved tells code that has moved to a file from code there that only looks the same. previous is nil if it is gone.
func (p *Placement) hasMoved(d project.Decision, previous, f *File, at position) bool {
	switch {
	case at.function != "":
		hasLeft := previous == nil || !previous.structure().hasFunction(at.function)
		return hasLeft && f.hasPeers(at, d.Peers)
	case slices.Contains(f.fingerprints, d.Fingerprint), p.followed[[2]string{d.Path, f.Name}]:
		return true
	}
	isDistinctive := len(appendTokens(nil, f.Line(at.line), 0)) >= distinctiveTokens
	return previous == nil && (isDistinctive || path.Base(d.Path) == path.Base(f.Name))
}
