package core

import (
	"context"
	"errors"
	"fmt"
	"io"

	"bugmap/app/internal/findings"
	"bugmap/app/internal/report"
)

// Shard is one of so many parts of a scan, counted from 1. The zero value is the whole.
type Shard = findings.Shard

// ParseShard reads one that is written as 2/8.
func ParseShard(text string) (Shard, error) { return findings.ParseShard(text) }

// ScannedShard is a shard's scores, before anything is filtered or ranked.
type ScannedShard struct {
	Report *report.Report

	audit *findings.Audit
	part  findings.Part
}

// ScanShard scores one part of the audit's files. flags are all that can change a score, which Merge compares.
func (a *Audit) ScanShard(
	ctx context.Context, shard Shard, flags []string, options ScanOptions,
) (*ScannedShard, error) {
	listing, err := a.list(ctx, options)
	if err != nil {
		return nil, err
	}
	// The hash is taken first, while the files are as the scan will find them.
	part := findings.Part{Shard: shard, Paths: a.request.Paths, Flags: flags, Tree: findings.TreeHash(ctx, listing)}
	result, err := a.score(ctx, listing, shard, options)
	if err != nil {
		return nil, err
	}
	return &ScannedShard{Report: result, audit: a.audit, part: part}, nil
}

// Write writes the file that Merge reads.
func (s *ScannedShard) Write(w io.Writer) error { return s.audit.WriteShard(w, s.part, s.Report) }

// Merge joins the files of all the shards of a scan, whose paths stand in for the request's. It needs no model, but
// reads the source again.
func (c *Core) Merge(ctx context.Context, files []string, request AuditRequest) (*Audit, *report.Report, error) {
	shards, err := findings.OpenShards(files, c.options.Version)
	if err != nil {
		return nil, nil, err
	}
	request.Paths = shards.Paths()
	if _, err := request.Workspace.Around(request.Paths...); err != nil {
		return nil, nil, fmt.Errorf("merge in the folder of the scan: %w", err)
	}
	a, err := c.BeginAudit(request)
	if err != nil {
		return nil, nil, err
	}
	if err := a.checkBaseline(); err != nil {
		return nil, nil, err
	}
	result, err := a.audit.Merge(ctx, shards)
	if err != nil {
		return nil, nil, err
	}
	if request.WriteBaseline && a.audit.Base() != "" {
		return nil, nil, errors.New("--write-baseline needs whole files, and these shards were made with --diff")
	}
	return a, result, nil
}
