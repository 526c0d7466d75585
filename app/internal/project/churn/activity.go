package churn

import (
	"path"
	"regexp"

	"bugmap/app/internal/store/cache"
)

// saysFix matches the subject of a commit that mends a fault.
var saysFix = regexp.MustCompile(
	`(?i)\b((bug)?fix(e[sd]|ing)?|bugs?|crash\w*|regression|incorrect\w*|wrong\w*|broken)\b`,
)

// folder counts what the commits did to the files that stand directly in one folder.
type folder struct {
	commits, fixes, files int
	// oldest is the age of the last commit that was counted.
	oldest int
}

func (h *History) indexPaths() {
	h.byPath = map[string][]int{}
	h.byFolder = map[string]*folder{}
	isCounted := map[string]bool{}
	for age, commit := range h.Commits {
		h.isFix = append(h.isFix, saysFix.MatchString(commit.Subject))
		for name, r := range commit.Revisions {
			if r.Before != "" {
				h.byPath[name] = append(h.byPath[name], age)
			}
			own := h.folderOf(name)
			own.count(age, h.isFix[age])
			if !isCounted[name] {
				isCounted[name] = true
				own.files++
			}
		}
	}
}

func (h *History) folderOf(name string) *folder {
	parent := path.Dir(name)
	if h.byFolder[parent] == nil {
		h.byFolder[parent] = &folder{oldest: -1}
	}
	return h.byFolder[parent]
}

// count counts a commit once, however many of the folder's files it changed.
func (f *folder) count(age int, isFix bool) {
	if f.oldest == age {
		return
	}
	f.oldest = age
	f.commits++
	if isFix {
		f.fixes++
	}
}

// Activity is how much work a file and its folder have had.
type Activity struct {
	FileCommits, FolderCommits, AllCommits int
	// FolderFixes is how many fixes the folder had, for each of its files that changed.
	FolderFixes float64
}

// ActivityAround takes a file's path from the top of the repository. It is zero in a folder that is not committed: that
// has no history, which is not the same as a quiet one.
func (h *History) ActivityAround(name string) Activity {
	if h == nil || !h.hasFolder(path.Dir(name)) {
		return Activity{}
	}
	activity := Activity{FileCommits: len(h.byPath[name]), AllCommits: len(h.Commits)}
	if own := h.byFolder[path.Dir(name)]; own != nil {
		activity.FolderCommits = own.commits
		activity.FolderFixes = float64(own.fixes) / float64(own.files)
	}
	return activity
}

func (h *History) hasFolder(name string) bool {
	if name == "." || h.byFolder[name] != nil {
		return true
	}
	has, err := cache.Remember(
		h.store,
		cache.KeyOf(format, "folder", h.Latest, name),
		func() (bool, error) { return h.repository.HasFolder(h.Latest, name) },
	)
	h.reportFailure(name, err)
	return has
}

// FixesOf counts the fixes among a file's changes that changed any of some lines, or one near them.
func (h *History) FixesOf(changes Changes, lines []int) (fixes int) {
	for _, age := range changes.agesOf(lines) {
		if h.isFix[age] {
			fixes++
		}
	}
	return fixes
}
