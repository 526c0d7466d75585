// A language plugin: one request in, one reply out.
#include "reply.h"
#include "test_code.h"

int main(void) {
  Request request = read_request();
  if (text_is(request.op, "outline")) {
    Tree tree = tree_parse(request.text);
    reply_outline(&tree, find_functions(&tree), find_flow(&tree), find_tests(&tree));
  } else if (text_is(request.op, "aggregate")) {
    reply_scores(aggregate(&request));
  } else if (text_is(request.op, "edits")) {
    Tree tree = tree_parse(request.text);
    reply_edits(find_edits(&tree, request.span, request.limit));
  } else {
    fail("unknown op ", request.op);
  }
  return 0;
}
