package web

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"bugmap/app/internal/lab/study"
)

// Study is the report on a log.
type Study struct {
	Path string `json:"path"`
	// Page is a whole document, for a frame in which nothing can run.
	Page string `json:"page"`
}

// Study reads a log as it is now, even while a study adds to it. It needs no project, and opens no file of another
// kind.
func (a *App) Study(_ context.Context, typed string) (*Study, error) {
	path, info, err := statTypedPath(typed)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || !strings.EqualFold(filepath.Ext(path), ".jsonl") {
		return nil, fmt.Errorf("%s is not a study's log, which is a file whose name ends in .jsonl", path)
	}
	path, err = filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	log, err := study.ReadLog(path)
	if err != nil {
		return nil, err
	}
	var page strings.Builder
	if err := log.Report().WriteHTML(&page); err != nil {
		return nil, err
	}
	return &Study{path, page.String()}, nil
}
