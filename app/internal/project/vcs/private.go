package vcs

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// privateRepository is the temporary repository in which git runs. It has the project's objects and refs, a
// configuration of our own, an empty working tree, and no hooks, attributes, grafts or remotes. What git writes stays
// in it.
type privateRepository struct {
	git      program
	settings settings
	objects  objectFolders
	// root holds it all. Own and common stand for the project's folders of those names.
	root, own, common string
	// running are the processes that stay for the next request, by their arguments.
	running map[string]*process
}

func newPrivateRepository(git program, project folders) (*privateRepository, error) {
	root, err := os.MkdirTemp("", "bugmap-git-")
	if err == nil {
		root, err = filepath.Abs(root)
	}
	if err != nil {
		return nil, fmt.Errorf("git needs a temporary folder (%w): set TMPDIR to one that you can write", err)
	}
	p := &privateRepository{git: git, root: root, common: filepath.Join(root, "git"), running: map[string]*process{}}
	p.own = p.common
	if project.own != project.common {
		p.own = filepath.Join(p.common, "worktrees", "linked")
	}
	if err := p.fill(project); err != nil {
		return nil, errors.Join(err, p.remove())
	}
	return p, nil
}

func (p *privateRepository) tree() string { return filepath.Join(p.root, "tree") }

// borrowedObjects is a second folder of objects, which has only those of the alternates.
func (p *privateRepository) borrowedObjects() string { return filepath.Join(p.root, "borrowed") }

func (p *privateRepository) fill(project folders) error {
	if err := os.Mkdir(p.tree(), 0o700); err != nil {
		return err
	}
	if err := p.readSettings(filepath.Join(project.common, "config")); err != nil {
		return err
	}
	if err := p.objects.add(filepath.Join(project.common, "objects")); err != nil {
		return err
	}
	head, err := readPlain(filepath.Join(project.own, "HEAD"), smallFileLimit)
	if err != nil {
		return err
	}
	files := map[string]string{
		filepath.Join(p.own, "HEAD"):                             head,
		filepath.Join(p.common, "config"):                        p.settings.config(),
		filepath.Join(p.common, "objects", "info", "alternates"): alternatesFile(p.objects.all),
	}
	if len(p.objects.alternates()) > 0 {
		files[filepath.Join(p.borrowedObjects(), "info", "alternates")] = alternatesFile(p.objects.alternates())
	}
	if p.own != p.common {
		files[filepath.Join(p.own, "commondir")] = "../..\n"
	}
	for path, content := range files {
		if err := writeFile(path, content); err != nil {
			return err
		}
	}
	if err := linkRefs(project.common, p.common); err != nil || p.own == p.common {
		return err
	}
	return linkRefs(project.own, p.own)
}

// readSettings has git parse the project's configuration as data: from its input, and with no repository.
func (p *privateRepository) readSettings(path string) error {
	config, err := readPlain(path, smallFileLimit)
	if err != nil {
		return err
	}
	list, err := p.run(context.Background(), nil, config, "config", "--file", "-", "--no-includes", "--list", "-z")
	if err != nil {
		return fmt.Errorf("cannot parse %s: %w", path, err)
	}
	p.settings, err = parseSettings(list)
	return err
}

func writeFile(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o600)
}

// linkRefs makes the refs and reflogs of one of the project's folders appear in a private one.
func linkRefs(from, to string) error {
	for name := range strings.FieldsSeq("refs packed-refs reftable logs shallow ORIG_HEAD FETCH_HEAD MERGE_HEAD " +
		"CHERRY_PICK_HEAD REVERT_HEAD REBASE_HEAD") {
		if err := linkOrCopy(filepath.Join(from, name), filepath.Join(to, name)); err != nil {
			return err
		}
	}
	list := filepath.Join(from, "reftable", "tables.list")
	tables, err := readPlain(list, smallFileLimit)
	if strings.ContainsAny(tables, `/\`) {
		return fmt.Errorf("%s names a file outside its folder: use a fresh clone", list)
	}
	return err
}

// linkOrCopy links to a plain file or folder, if it exists. Where the user may make no links, as on Windows, it copies.
func linkOrCopy(from, to string) error {
	if !exists(from) {
		return nil
	}
	if err := checkPlain(from); err != nil {
		return err
	}
	if err := os.Symlink(from, to); err == nil {
		return nil
	}
	if info, err := os.Lstat(from); err == nil && info.IsDir() {
		return os.CopyFS(to, os.DirFS(from))
	}
	content, err := readPlain(from, allocationLimit)
	if err != nil {
		return err
	}
	return writeFile(to, content)
}

func (p *privateRepository) start(variables, arguments []string) (*process, error) {
	return p.git.start(p.tree(), append(variables, "GIT_DIR="+p.own, "GIT_WORK_TREE="+p.tree()), arguments...)
}

// run gives the output of one command.
func (p *privateRepository) run(
	ctx context.Context,
	variables []string,
	input string,
	arguments ...string,
) (string, error) {
	process, err := p.start(variables, arguments)
	if err != nil {
		return "", err
	}
	return process.finish(ctx, input)
}

// ask puts a request to a command that answers many. It starts the command the first time, and again after a failure.
func (p *privateRepository) ask(ctx context.Context, command, request string, read answerReader) error {
	if p.running[command] == nil {
		process, err := p.start(nil, strings.Fields(command))
		if err != nil {
			return err
		}
		p.running[command] = process
	}
	err := p.running[command].ask(ctx, request, read)
	if err != nil {
		delete(p.running, command)
	}
	return err
}

func (p *privateRepository) remove() error {
	for _, process := range p.running {
		process.stop()
	}
	return os.RemoveAll(p.root)
}
