package exercise

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// These patterns match the ends of paths in lower case.
var (
	buildFiles = strings.Fields(`.gitignore .gitattributes .editorconfig makefile gnumakefile
		pyproject.toml setup.py setup.cfg tox.ini pytest.ini .pytest.ini pytest.toml .pytest.toml manifest.in
		py.typed .python-version
		requirements*.{txt,in} *-requirements.txt requirements/*.txt constraints.txt environment.{yml,yaml}
		pipfile pipfile.lock poetry.lock uv.lock pdm.lock pylock.toml
		package.json package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml pnpm-workspace.yaml bun.lock
		.nvmrc .node-version
		{ts,js}config.json tsconfig.*.json .babelrc .swcrc .mocharc.* {babel,jest}.config.json
		go.mod go.sum go.work go.work.sum cargo.toml cargo.lock rust-toolchain rust-toolchain.toml
		pom.xml mvnw mvnw.cmd .mvn/wrapper/maven-wrapper.{jar,properties} .mvn/{maven,jvm}.config
		*.gradle *.gradle.kts gradlew gradlew.bat gradle/wrapper/gradle-wrapper.{jar,properties} gradle/libs.versions.toml
		cmakelists.txt cmakepresets.json *.cmake meson.build meson_options.txt configure.ac makefile.am conanfile.txt vcpkg.json`)
	readmes = strings.Fields(
		`{readme,license,licence,copying,notice}{,.md,.rst,.txt,.adoc,.markdown} licen[cs]e-* licenses/*`,
	)
	// secretFiles are never code.
	secretFiles = strings.Fields(
		`.env .env.* *.env .envrc .npmrc .yarnrc .yarnrc.yml .pypirc .netrc _netrc .pgpass .htpasswd .git-credentials
		.dev.vars pip.conf id_{rsa,dsa,ecdsa,ed25519}* *.{pem,key,p8,p12,pfx,ppk,jks,keystore,kdbx,gpg,tfvars,tfstate} kubeconfig
		credentials .ssh/** .aws/** .gnupg/** .kube/** .docker/**`,
	)
	// secretNames may also be those of code that handles secrets.
	secretNames = strings.Fields(
		`{,.}{credential,secret}{,s}{,.*} client_secret* service[-_]account* local_settings.* *.local.*`,
	)
	compiledFiles = strings.Fields(
		`*.{pyc,pyo,class,o,obj,a,lib,so,dll,dylib,exe,rlib,gcno,gcda,tsbuildinfo} *.{js,mjs,cjs,ts}.map .coverage`,
	)
	archives = strings.Fields(`*.{zip,tar,tgz,7z,rar,jar,war,whl,egg,crate,bundle} *.tar.*`)
	backups  = strings.Fields(
		`*~ *.~*~ #*# .#* ._* *.{bak,backup,old,orig,rej,save,swp,swo,tmp} .ipynb_checkpoints/** .history/**`,
	)
	toolFiles = strings.Fields(
		`.git .*/** {build,dist,target,out,coverage,htmlcov,cmakefiles,cmake-build-*}/** *.min.*`,
	)
	// installed are what installing a project leaves in it.
	installed = strings.Fields(`*.egg-info *.egg-info/** *.dist-info *.dist-info/** .pnp.* .yarn .yarn/**`)
)

func matchesAny(patterns []string, name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(
		patterns,
		func(pattern string) bool { return doublestar.MatchUnvalidated("**/"+pattern, name) },
	)
}

// copyName matches what people and file managers add to the name of a copy.
var copyName = regexp.MustCompile(`(?i)^copy of |^(old|orig|backup)[_-]|( ?\([^)]*\)|[ ._-]+(copy|old|orig|` +
	`original|bak|backup|checkpoint)[ _-]?\d*| \d+)$`)

// originalOf gives the file that a name such as "shop (1).py" would be a copy of, or the name itself.
func originalOf(name string) string {
	folder, base := path.Split(name)
	ending := path.Ext(base)
	return folder + copyName.ReplaceAllString(strings.TrimSuffix(base, ending), "") + ending
}

// reasonByName is what a file's path alone says. It is "" for a file that may be code or data.
func reasonByName(name string) reason {
	isBuildFile := matchesAny(buildFiles, name)
	switch {
	case matchesAny(backups, name):
		return backup
	case matchesAny(secretFiles, name):
		return secret
	case matchesAny(installed, name):
		return dependency
	case isBuildFile && strings.Contains("/"+name, "/.mvn/"):
		return buildFile
	case matchesAny(compiledFiles, name):
		return compiled
	case matchesAny(archives, name) && !isBuildFile:
		return archive
	case matchesAny(toolFiles, name) && !isDotFile(name):
		return generated
	case isBuildFile:
		return buildFile
	case matchesAny(readmes, name):
		return readme
	}
	return ""
}

// isDotFile is true of a file of settings, such as .gitignore, that lies in none of the tools' folders.
func isDotFile(name string) bool {
	base := path.Base(name)
	return strings.HasPrefix(base, ".") && base != ".git" && !matchesAny(toolFiles, path.Join(path.Dir(name), "file"))
}
