// The request on standard input, as plugins/sdk lays it out.
#ifndef BUGMAP_REQUEST_H
#define BUGMAP_REQUEST_H

#include "base.h"

enum { CONTRACT = 1 };

// Little-endian, as WebAssembly is, so tokens are read straight into place.
typedef struct {
  Span span;
  double score;
} Token;

typedef struct {
  uint32_t contract;
  Text op, text;

  Text unit, reduction;
  Token *tokens;
  uint32_t token_count;
  Spans functions, statements, blocks, comments, docstrings;

  Span span;
  uint32_t limit;
} Request;

Request read_request(void);

#endif
