package project

import (
	"path/filepath"
	"strings"
	"testing"

	"bugmap/app/internal/source"
)

func hasTestPlugin(name string) bool {
	return strings.HasSuffix(name, ".py") || strings.HasSuffix(name, ".js") || name == "rules.txt"
}

const djangoSettings = `"""Settings. See the docs (online)."""
import os

def flag(name):
    return os.environ.get(name) == "1"

SECRET_KEY = 'django-insecure-FAKE'
DEBUG = flag("DEBUG")
APPS = [
    "shop",
]
`

// programCases give each file's text, under the reason why a scan of its folder skips it.
var programCases = map[source.Reason]map[string]string{
	"": {
		"calc.py":           "x = 1\n",
		"rules.txt":         "a",
		"a.ZIG":             "const a = 1;",
		"App.vue":           "<script></script>",
		"Makefile":          "all:\n\tcc a.c\n",
		"a.rb":              "puts 1",
		"A.pm":              "1;",
		".eslintrc.js":      "module.exports = rules();",
		"bin/deploy":        "#!/usr/bin/env -S LC_ALL=C bash -e\nmake\n",
		"bin/tool":          "#! /usr/bin/python3.12\r\nrun()\r\n",
		"credentials.go":    "package a\n\nconst secretKey = \"AWS_SECRET\"\n\nfunc Load() string {\n\treturn os.Getenv(secretKey)\n}\n",
		"lib/secrets.py":    "DEFAULT = 32\n\ndef token(n=DEFAULT):\n    return random(n)\n",
		"Config.java":       "class Config {\n  int port = 1;\n  public int port()\n  {\n    return port;\n  }\n}\n",
		"config/base.js":    "export const load = (name) => {\n  const value = read(name);\n};\n",
		"rotate-keys.sh":    "old=$1\nvault read \"$old\"\nvault write new\n",
		"exports.py":        "__all__ = ('Token', 'copy_context')\n",
		"tokenizer.py":      "WORD = 1\nSPACE = 2\n",
		"login.py":          "password = input()\nif password == stored:\n    enter()\n",
		"config/routes.rb":  "draw do\n  get 'a'\n  get 'b'\nend\n",
		"keyboard/table.py": "ROWS = 4\n",
	},
	source.NotSource: {
		"credentials":              "[default]\naws_secret_access_key = FAKE\n",
		"kubeconfig":               "token: FAKE",
		".kube/config":             "token: FAKE",
		"id_ecdsa":                 "FAKE",
		".env":                     "A=1",
		".env.local":               "A=1",
		"prod.env":                 "A=1",
		".envrc":                   "#!/bin/bash\nexport A=1",
		".npmrc":                   "a",
		".netrc":                   "a",
		".pgpass":                  "a",
		".bash_history":            "a",
		"terraform.tfstate":        "{}",
		"terraform.tfstate.backup": "{}",
		"a.tfvars.json":            "{}",
		"private.asc":              "a",
		"dump.sql":                 "insert",
		"a.ovpn":                   "a",
		"a.md":                     "a",
		"a.pem":                    "a",
		"settings.py.bak":          "a",
		"mix.lock":                 "a",
		"notes":                    "#!important\n",
	},
	source.Settings: {
		"prod.tfvars":                      `password = "FAKE"`,
		"a.pkrvars.hcl":                    "a = 1",
		"AuthKey.p8":                       "FAKE",
		"pillar.sls":                       "a: 1",
		".env.js":                          "a()",
		"bashrc":                           "a",
		"wp-config.php":                    "<?php function a() {}",
		"local_settings.py":                "def a(): pass",
		"secrets.py":                       "# This function (none) is missing.\nSTRIPE = 'FAKE'\n",
		"env.sh":                           "#!/bin/sh\nif [ -z \"$A\" ]; then\n  export A=FAKE\nfi\n",
		"bin/secrets":                      "#!/bin/sh\nexport A=FAKE\n",
		"aws.sh":                           "export AWS_SECRET_ACCESS_KEY=FAKEFAKE\nexport REGION=north\n",
		"stripe_keys.rb":                   "LIVE = 'FAKE'\n",
		"constants.py":                     "import os\nURL = 'postgres://me:FAKE@db/shop'\n",
		"site/settings.py":                 djangoSettings,
		"settings/prod.py":                 "from .base import *\nHOSTS = [\n    'a',\n    'b',\n]\n",
		"config/database.php":              "<?php\nreturn [\n  'password' => 'FAKE',\n];\n",
		"arduino_secrets.h":                "#pragma once\n#define WIFI \"FAKE\"\n",
		"Secrets.java":                     "public class Secrets {\n  public static final String A = \"FAKE\";\n}\n",
		"environments/environment.prod.ts": "export const environment = {\n  apiKey: 'FAKE',\n};\n",
		"wifi.h":                           "#define WIFI_PASSWORD \"FAKEFAKE\"\n",
		"setenv.bat":                       "@echo off\nset A=FAKE\n",
		"secrets.ps1":                      "$env:A = 'FAKE'\n",
	},
}

func enterProgramCases(t *testing.T) (Workspace, map[string]source.Reason) {
	t.Helper()
	files := map[string]string{}
	want := map[string]source.Reason{}
	for reason, cases := range programCases {
		for name, text := range cases {
			files[name] = text
			want[name] = reason
		}
	}
	enterTree(t, files)
	workspace, err := Workspace{}.Around(".")
	if err != nil {
		t.Fatal(err)
	}
	return workspace, want
}

// reasonsOfScan lists and reads as a scan does.
func reasonsOfScan(t *testing.T, workspace Workspace, paths ...string) map[string]source.Reason {
	t.Helper()
	listing, err := workspace.List(t.Context(), paths, hasTestPlugin, func(message string) { t.Error(message) })
	if err != nil {
		t.Fatal(err)
	}
	reasons := map[string]source.Reason{}
	for _, skip := range listing.Skipped {
		reasons[skip.Path] = skip.Reason
	}
	for _, file := range listing.Files {
		_, skip := file.Read()
		reasons[file.Path] = skip.Reason
	}
	return reasons
}

func TestAWalkReadsOnlyProgramSource(t *testing.T) {
	workspace, want := enterProgramCases(t)
	got := reasonsOfScan(t, workspace, ".")
	for name, reason := range want {
		if found, isListed := got[name]; !isListed || found != reason {
			t.Errorf("%s is skipped as %q, want %q", name, found, reason)
		}
		skip, err := workspace.SkipReason(name, hasTestPlugin, func(message string) { t.Error(message) })
		if err != nil || skip.Reason != reason {
			t.Errorf("an editor skips %s as %q, want %q: %v", name, skip.Reason, reason, err)
		}
	}
}

func TestANamedFileOfSettingsIsRead(t *testing.T) {
	workspace, _ := enterProgramCases(t)
	got := reasonsOfScan(t, workspace, "env.sh", ".", "credentials", "prod.tfvars", "secrets.py")
	for _, name := range []string{"env.sh", "credentials", "prod.tfvars", "secrets.py"} {
		if reason, isListed := got[name]; !isListed || reason != "" {
			t.Errorf("%s is skipped as %q", name, reason)
		}
	}
}

// Test runners and the sandbox need manifests, data and settings.
func TestListCanTakeEveryFile(t *testing.T) {
	_, want := enterProgramCases(t)
	listing, err := List(t.Context(), []string{"."}, func(string) bool { return true })
	if err != nil || len(listing.Files) != len(want) {
		t.Fatalf("%d of %d files: %v", len(listing.Files), len(want), err)
	}
	for _, file := range listing.Files {
		if _, skip := file.Read(); skip.Reason != "" {
			t.Errorf("%s is skipped as %q", filepath.ToSlash(file.Name), skip.Reason)
		}
	}
}
