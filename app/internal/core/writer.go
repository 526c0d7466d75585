package core

import (
	"context"

	"bugmap/app/internal/writer"
)

type (
	// Writer is the model or the server that writes repairs and judges traces.
	Writer = writer.Writer
	// WriterOptions name one. Their Engine is the core's to set.
	WriterOptions = writer.Options
)

// DefaultWriterTimeout is how long a server may send no text.
const DefaultWriterTimeout = writer.DefaultPatience

// OpenWriter opens a writer, which the caller closes. A local one runs on the engine's kind of device. download, if
// set, stands in for that of the engine's options.
func (c *Core) OpenWriter(ctx context.Context, options WriterOptions, download FileProgress) (Writer, error) {
	options.Engine = c.EngineOptions()
	options.Engine.Cache = c.store()
	options.Engine.Notice = c.Notice
	if download != nil {
		options.Engine.Download = download
	}
	return writer.Open(ctx, options)
}
