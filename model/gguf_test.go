package model_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"bugmap/model"
	"bugmap/model/cpu"
	"bugmap/model/tensor"
)

func tinyGGUF(t *testing.T) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/llama3.gguf")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func save(t *testing.T, path string, data []byte) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestBadGGUFFilesAreRefusedWithLittleMemory(t *testing.T) {
	good := tinyGGUF(t)
	// with writes a number or a text some bytes after the first mention of a name.
	with := func(name string, skip int, value any) []byte {
		data := slices.Clone(good)
		if _, err := binary.Encode(
			data[bytes.Index(data, []byte(name))+len(name)+skip:],
			binary.LittleEndian,
			value,
		); err != nil {
			t.Fatal(err)
		}
		return data
	}
	const up, rowsAt, typeAt, offsetAt = "blk.1.ffn_up.weight", 12, 20, 24
	for fault, data := range map[string][]byte{
		"not a GGUF file":                  []byte("<html>"),
		"cut short, inside":                good[:2000],
		"cut short: tensor":                good[:len(good)-100],
		"version 50331648":                 with("GGUF", 0, []byte{0, 0, 0, 3}),
		"1099511627776 tensors":            with("GGUF", 4, uint64(1<<40)),
		"1099511627776 metadata keys":      with("GGUF", 12, uint64(1<<40)),
		"1099511627776 items":              with("tokenizer.ggml.tokens", 8, uint64(1<<40)),
		"inside its header":                with("tokenizer.ggml.tokens", 16, uint64(1<<63)),
		`architecture "gemma"`:             with("general.architecture", 12, []byte("gemma")),
		`rules "tekken-xy"`:                with("tokenizer.ggml.pre", 12, []byte("tekken-xy")),
		"how its tokenizer splits text":    with("tokenizer.ggml.pr", 0, []byte("x")),
		`type "bert"`:                      with("tokenizer.ggml.model", 12, []byte("bert")),
		"num_hidden_layers is 2147483647":  with("llama.block_count", 4, uint32(1<<32-1)),
		`"blk.2.attn_norm.weight" is miss`: with("llama.block_count", 4, uint32(3)),
		"has no place in the model":        with("llama.block_count", 4, uint32(1)),
		"the metadata makes it 100000x32":  with("llama.feed_forward_length", 4, uint32(100000)),
		"1099511627776 rows":               with(up, rowsAt, uint64(1<<40)),
		"the type IQ4_XS":                  with(up, typeAt, uint32(23)),
		"which Q4_K cannot hold":           with(up, typeAt, uint32(12)),
		"shares its name or its bytes":     with(up, offsetAt, uint64(0)),
		"ends past the end":                with(up, offsetAt, uint64(1<<64-8)),
	} {
		path := save(t, filepath.Join(t.TempDir(), "bad.gguf"), data)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := model.Open(t.Context(), path, model.Options{})
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), fault) ||
			used > 4<<20 {
			t.Errorf("want an error with %q, got %v, after allocating %d bytes", fault, err, used)
		}
	}
}

func TestAModelInOllamasStoreIsListedOpenedAndVerified(t *testing.T) {
	store, data := t.TempDir(), tinyGGUF(t)
	t.Setenv("OLLAMA_MODELS", store)
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	blob := save(t, filepath.Join(store, fmt.Sprintf("blobs/sha256-%x", sha256.Sum256(data))), data)
	manifest := fmt.Appendf(
		nil,
		`{"layers":[{"mediaType":"application/vnd.ollama.image.model","digest":"sha256:%x"}]}`,
		sha256.Sum256(data),
	)
	save(t, filepath.Join(store, "manifests/registry.ollama.ai/library/coder/latest"), manifest)
	save(t, filepath.Join(store, "manifests/hf.co/owner/coder/Q8_0"), manifest)
	save(
		t,
		filepath.Join(store, "manifests/registry.ollama.ai/library/escape/1b"),
		bytes.Replace(manifest, []byte("sha256:"), []byte("sha256:/../"), 1),
	)

	if _, installed, err := model.Installed(); err != nil || len(installed) != 2 ||
		installed[1].Name != "coder:latest" {
		t.Errorf("installed: %v, %v", installed, err)
	}
	for _, name := range []string{"coder", "Coder:Latest", "library/coder", "hf.co/owner/coder:q8_0"} {
		if err := open(t, name).Verify(); err != nil {
			t.Error(err)
		}
	}
	for name, fault := range map[string]string{"coder:7b": store, "escape:1b": "no file of weights", "models/coder.gguf": "not a file"} {
		if _, err := model.Open(t.Context(), name, model.Options{Offline: true}); err == nil ||
			!strings.Contains(err.Error(), fault) {
			t.Errorf("%s: %v", name, err)
		}
	}
	data[len(data)-1]++
	save(t, blob+".new", data)
	if err := errors.Join(os.Rename(blob+".new", blob), open(t, "coder").Verify()); err == nil ||
		!strings.Contains(err.Error(), "damaged") {
		t.Errorf("after damage: %v", err)
	}
}

type smallDevice struct{ tensor.Device }

func (d smallDevice) Info() tensor.Info {
	info := d.Device.Info()
	info.MemoryBytes = 100 << 20
	return info
}

func TestAModelThatCannotFitIsNotLoaded(t *testing.T) {
	m, _ := model.Random("smollm2-135m")
	if _, err := m.Load(t.Context(), smallDevice{cpu.Reference()}); !errors.Is(err, model.ErrMemory) ||
		!strings.Contains(err.Error(), "105 MB") {
		t.Errorf("on a small device: %v", err)
	}
	huge := open(t, changedTiny(t, "config.json", strings.NewReplacer(
		`"hidden_size": 40`,
		`"hidden_size": 32768`,
		`"intermediate_size": 72`,
		`"intermediate_size": 131072`,
		`"num_hidden_layers": 2`,
		`"num_hidden_layers": 512`,
	).Replace))
	if _, err := huge.Load(t.Context(), cpu.Reference()); !errors.Is(err, model.ErrMemory) {
		t.Errorf("in main memory: %v", err)
	}
}
