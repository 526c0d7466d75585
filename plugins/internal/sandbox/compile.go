package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/zstd"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

// MaxModuleBytes caps a module, before and after it is decompressed.
const MaxModuleBytes = 64 << 20

var zstdMagic = []byte{0x28, 0xb5, 0x2f, 0xfd}

// guest is a compiled module. Each has its own runtime, so that each can have its own folder in the cache.
type guest struct {
	runtime wazero.Runtime
	module  wazero.CompiledModule
}

// compile gives a notice when it had to do without the cache.
func compile(ctx context.Context, job request) (compiled guest, notice string, err error) {
	wasm, err := decompress(job.Module)
	if err != nil {
		return guest{}, "", err
	}
	if job.CacheDir == "" {
		compiled, err = compileIn(ctx, wasm, "")
		return compiled, "", err
	}
	folder := filepath.Join(job.CacheDir, job.Hash)
	compiled, cacheErr := compileIn(ctx, wasm, folder)
	if cacheErr == nil {
		return compiled, "", nil
	}
	// The entry may be damaged. Once it is removed, the next run writes it again.
	cacheErr = errors.Join(cacheErr, os.RemoveAll(folder))
	if compiled, err = compileIn(ctx, wasm, ""); err != nil {
		return guest{}, "", err
	}
	return compiled, fmt.Sprintf("compiled without the cache in %s: %v", job.CacheDir, cacheErr), nil
}

func compileIn(ctx context.Context, wasm []byte, cacheFolder string) (guest, error) {
	config := wazero.NewRuntimeConfig().WithDebugInfoEnabled(false)
	if cacheFolder != "" {
		cache, err := wazero.NewCompilationCacheWithDir(cacheFolder)
		if err != nil {
			return guest{}, err
		}
		config = config.WithCompilationCache(cache)
	}
	runtime := wazero.NewRuntimeWithConfig(ctx, config)
	module, err := runtime.CompileModule(ctx, wasm)
	if err == nil && module.ExportedFunctions()["_start"] == nil {
		err = errors.New("it exports no _start, so it is not a WASI command")
	}
	if err == nil {
		_, err = wasi_snapshot_preview1.Instantiate(ctx, runtime)
	}
	if err != nil {
		return guest{}, errors.Join(err, runtime.Close(ctx))
	}
	return guest{runtime, module}, nil
}

func decompress(module []byte) ([]byte, error) {
	if !bytes.HasPrefix(module, zstdMagic) {
		return module, nil
	}
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(MaxModuleBytes))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	return decoder.DecodeAll(module, nil)
}
