package plugins

import (
	"embed"
	"io/fs"
	"path"
)

// helperFiles has a folder of scripts for each built-in runner that needs any, under the runner's name or that of
// its platform. They are kept out of the runners' module, so that changing one does not change the module.
//
//go:embed runners/helpers/ctest/*.c runners/helpers/ctest/*.cmake
//go:embed runners/helpers/go-test/flush/flush.go runners/helpers/go-test/delve/*.star
//go:embed runners/helpers/jvm/*/*.java runners/helpers/jvm/gradle/*.gradle
//go:embed runners/helpers/node-test/*.cjs runners/helpers/node-test/*.mjs
//go:embed runners/helpers/python-test/*.py runners/helpers/python-test/*/*.py
var helperFiles embed.FS

// helpers gives the plugin's scripts, by their paths in its folder.
func (p *Plugin) helpers() (map[string]string, error) {
	name := p.entry.Manifest.Name
	if name == "maven" || name == "gradle" {
		name = "jvm"
	}
	folder := path.Join("runners/helpers", name)
	files, _ := fs.Glob(helperFiles, folder+"/*") // a name has no special characters
	if !p.builtin || len(files) == 0 {
		return nil, nil
	}
	scripts := map[string]string{}
	err := fs.WalkDir(helperFiles, folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := helperFiles.ReadFile(name)
		scripts[name[len(folder)+1:]] = string(content)
		return err
	})
	return scripts, err
}
