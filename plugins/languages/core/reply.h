// Writes the reply, as JSON, to standard output.
#ifndef BUGMAP_REPLY_H
#define BUGMAP_REPLY_H

#include "aggregate.h"
#include "edits.h"
#include "outline.h"

void reply_outline(const Tree *tree, Functions functions, Flow flow, Spans tests);
void reply_scores(Scores scores);
void reply_edits(Edits edits);

#endif
