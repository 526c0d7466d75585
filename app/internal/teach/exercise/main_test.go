package exercise

import (
	"os"
	"path/filepath"
	"testing"

	"bugmap/plugins"
)

var host *plugins.Host

func TestMain(m *testing.M) {
	plugins.HandOver()
	caches, _ := os.UserCacheDir() // with none, modules are compiled again
	host = must(plugins.Open(plugins.Options{CacheDir: filepath.Join(caches, "bugmap", "plugins")}))
	defer host.Close()
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func handoutOf(texts map[string]string) handout {
	files := handout{}
	for name, text := range texts {
		files[name] = handoutFile{[]byte(text), 0o644}
	}
	return files
}
