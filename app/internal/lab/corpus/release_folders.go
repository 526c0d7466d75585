package corpus

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"bugmap/app/internal/project"
	"bugmap/app/internal/source"
)

// eachMatch visits the paths of a folder that match a pattern, in order.
func eachMatch(folder, pattern string, visit func(files fs.FS, name string) error) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	names, err := fs.Glob(root.FS(), pattern)
	for _, name := range names {
		if err := visit(root.FS(), name); err != nil {
			return err
		}
	}
	return err
}

func readPair(files fs.FS, before, after string) (pair, error) {
	old, oldErr := fs.ReadFile(files, before)
	fixed, fixedErr := fs.ReadFile(files, after)
	return pairOf(string(old), string(fixed)), errors.Join(oldErr, fixedErr)
}

func (im *importer) languageOf(name string) string {
	if plugin := im.host.ForFile(name); plugin != nil {
		return plugin.Manifest().Language
	}
	return ""
}

// filePairs reads GumTree's layout: SET/before/PROJECT/NUMBER/FILE, and the same under after.
func filePairs(set string, add func(*importer, Bug, ...pair) error) func(*importer, string) error {
	return func(im *importer, folder string) error {
		return eachMatch(folder, set+"/before/*/*", func(files fs.FS, bugFolder string) error {
			repository := path.Base(path.Dir(bugFolder))
			identity := Bug{ID: set + "/" + repository + "-" + path.Base(bugFolder), Project: repository}
			names, _ := fs.Glob(files, bugFolder+"/*")
			var pairs []pair
			for _, name := range names {
				if im.languageOf(name) == "" || project.LooksLikeTestCode(path.Base(name)) {
					continue
				}
				p, err := readPair(files, name, strings.Replace(name, "/before/", "/after/", 1))
				if err != nil {
					return err
				}
				pairs, identity.Language = append(pairs, p), im.languageOf(name)
			}
			if len(pairs) == 0 {
				im.leftOut++
				return nil
			}
			return add(im, identity, pairs...)
		})
	}
}

func (im *importer) humanEvalFix(folder string) error {
	return eachMatch(
		folder,
		"evaluation/create/humaneval-x/data/*/data/humanevalpack.jsonl",
		func(files fs.FS, name string) error {
			language := strings.Replace(strings.Split(name, "/")[4], "js", "javascript", 1)
			type record struct {
				ID          string `json:"task_id"`
				Declaration string `json:"declaration"`
				Buggy       string `json:"buggy_solution"`
				Fixed       string `json:"canonical_solution"`
			}
			return eachRecord(files, name, func(r record) error {
				identity := Bug{
					ID:        "humanevalfix/" + r.ID,
					Language:  language,
					Project:   "HumanEval",
					Group:     path.Base(r.ID),
					Synthetic: true,
				}
				return im.addFunction(identity, pairOf(r.Declaration+r.Buggy, r.Declaration+r.Fixed))
			})
		},
	)
}

func (im *importer) quixBugs(folder string) error {
	return eachMatch(folder, "correct_*_programs/*", func(files fs.FS, name string) error {
		language := im.languageOf(name)
		p, err := readPair(files, strings.TrimPrefix(name, "correct_"), name)
		// The folders hold classes and tests too.
		if language == "" || project.LooksLikeTestCode(name) || errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		// Comments, and the notes after a function, give some of the fixes away.
		for _, file := range []**source.File{&p.before, &p.after} {
			if err == nil {
				*file, err = im.onlyFunctions(language, *file)
			}
		}
		if err != nil {
			return err
		}
		program := strings.ToLower(strings.TrimSuffix(path.Base(name), path.Ext(name)))
		return im.addFunction(
			Bug{ID: "quixbugs/" + language + "-" + program, Language: language, Project: "QuixBugs", Group: program},
			p,
		)
	})
}

func (im *importer) onlyFunctions(language string, file *source.File) (*source.File, error) {
	plugin, err := im.plugin(language)
	if err != nil {
		return nil, err
	}
	outline, err := plugin.Outline(im.ctx, []byte(file.Text))
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	functions := namedFunctions(file, outline)
	for number, code := range file.CodeLines(outline) {
		if isCode(code) &&
			slices.ContainsFunc(functions, func(r lineRange) bool { return r.first <= number && number <= r.last }) {
			line := file.Line(number)
			text.WriteString(strings.TrimSuffix(line, strings.TrimLeft(line, source.Whitespace)) + code + "\n")
		}
	}
	return source.New("", []byte(text.String())), nil
}

func (im *importer) conDefects(folder string) error {
	return eachMatch(folder, "Code/*/*/*/faultyVersion.*", func(files fs.FS, name string) error {
		p, err := readPair(files, name, strings.Replace(name, "faultyVersion", "correctVersion", 1))
		if err != nil {
			return err
		}
		parts := strings.Split(name, "/")
		return im.addWhole(
			Bug{
				ID:       "condefects/" + parts[1] + "-" + parts[3],
				Language: im.languageOf(name),
				Project:  "AtCoder",
				Group:    parts[1],
				Tested:   true,
			},
			p,
		)
	})
}

// debugBench takes the kinds of fault that a compiler would let through.
func (im *importer) debugBench(folder string) error {
	kinds := []string{"condition error", "operation error", "variable error", "other error", "faulty indexing"}
	return eachMatch(folder, "benchmark/*_*.json", func(files fs.FS, name string) error {
		language, kind, _ := strings.Cut(strings.TrimSuffix(path.Base(name), ".json"), "_")
		type record struct {
			Slug  string `json:"slug"`
			Buggy string `json:"buggy_code"`
			Fixed string `json:"oracle_code"`
		}
		return eachRecord(files, name, func(r record) error {
			if !slices.Contains(kinds, kind) {
				im.leftOut++
				return nil
			}
			identity := Bug{
				ID:        path.Join("debugbench", language, kind, r.Slug),
				Language:  strings.TrimSuffix(language, "3"),
				Project:   "LeetCode",
				Group:     r.Slug,
				Synthetic: true,
			}
			return im.addWhole(identity, pairOf(strings.TrimSpace(r.Buggy), strings.TrimSpace(r.Fixed)))
		})
	})
}
