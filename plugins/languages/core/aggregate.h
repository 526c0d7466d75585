// Rolls token scores up to units, by the rules of sdk.Aggregate. It needs the outline, and no parse.
#ifndef BUGMAP_AGGREGATE_H
#define BUGMAP_AGGREGATE_H

#include "request.h"

typedef struct {
  Span span;
  uint32_t index, tokens;
  double value;
} Score;

typedef ARRAY(Score) Scores;

Scores aggregate(const Request *request);

#endif
