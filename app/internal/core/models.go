package core

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"bugmap/app/internal/engine"
	"bugmap/model"
)

// InstalledModel is one on this machine.
type InstalledModel = model.Installation

// FileProgress is told how many of a file's bytes have been downloaded or copied.
type FileProgress = func(file string, done, total int64)

// InstalledModels lists the models that bugmap can run, and gives the folder that downloads go to.
func InstalledModels() (folder string, models []InstalledModel, err error) { return model.Installed() }

// CheckNotNearby keeps a project that bugmap was started in from planting a model under a saved name.
func CheckNotNearby(name string) error {
	_, err := os.Stat(name)
	if err == nil && !filepath.IsAbs(name) && name != DefaultModel {
		return fmt.Errorf("the model %s is also a file or folder here: if you mean that one, give its full path", name)
	}
	return nil
}

// PullModel downloads a model and checks it. It gives its full name.
func PullModel(ctx context.Context, name string, progress FileProgress) (string, error) {
	m, err := engine.OpenModel(ctx, EngineOptions{Model: name, Download: progress})
	if err != nil {
		return "", err
	}
	name = m.Name()
	return name, m.Close()
}

// VerifyModel checks the hash of every file of a model, with no network.
func VerifyModel(ctx context.Context, name string) error { return engine.VerifyModel(ctx, name) }

// ExportModel writes a downloaded model as a tar file, and gives the SHA-256 of that.
func ExportModel(ctx context.Context, name string, archive io.Writer, progress FileProgress) (hash string, err error) {
	options := model.Options{Offline: true, Progress: progress}
	m, err := model.Open(ctx, name, options)
	if err != nil {
		return "", err
	}
	defer m.Close()
	hasher := sha256.New()
	if err := m.Export(ctx, io.MultiWriter(archive, hasher), options); err != nil {
		return "", err
	}
	return fmt.Sprintf("%x", hasher.Sum(nil)), nil
}

// ImportModel puts an exported model in the hub cache, and gives its name. wantedHash, if set, is the archive's.
func ImportModel(ctx context.Context, path, wantedHash string, progress FileProgress) (name string, err error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return "", cmp.Or(errors.Unwrap(err), errors.New("it is not a file"))
	}
	archive, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer archive.Close()
	if wantedHash != "" {
		hasher := sha256.New()
		if _, err := io.Copy(hasher, io.NewSectionReader(archive, 0, info.Size())); err != nil {
			return "", err
		}
		hash := fmt.Sprintf("%x", hasher.Sum(nil))
		if !strings.EqualFold(hash, wantedHash) {
			return "", fmt.Errorf("its sha256 is %s, and not the one that was given", hash)
		}
	}
	return model.Import(ctx, archive, info.Size(), model.Options{Progress: progress})
}
