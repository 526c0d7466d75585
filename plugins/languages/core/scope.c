#include "scope.h"

typedef struct Binding {
  uint32_t name;
  Span reach; // where it is known, unless its scope hoists
  const struct Binding *earlier;
} Binding;

typedef struct {
  const Node *scope;       // the nearest scope around the node
  const Node *outermost;   // the outermost function around it
  const Node *pattern;     // the root of the declaring pattern that it is in
  const Binding *bindings; // of a scope: the latest first
  uint32_t name;           // of a variable: its index in names
} Facts;

typedef struct {
  Text text;
  const Node *mentioned_in; // the function that was last found to mention it
  const Node *listed_for;   // the use that it was last listed for
} Name;

struct Scopes {
  const Tree *tree;
  Facts *facts; // one for each node
  Name *names;  // a hash table with open addressing
  uint32_t name_slots;
  const Node *surveyed; // the function whose mentions are marked
  Names found;
};

static Facts *facts_of(const Scopes *scopes, const Node *node) { return &scopes->facts[index_of(scopes->tree, node)]; }

static uint32_t intern(Scopes *scopes, Text text) {
  uint32_t hash = 2166136261u; // FNV-1a
  for (uint32_t i = 0; i < text.length; i++) hash = (hash ^ (unsigned char)text.bytes[i]) * 16777619u;
  uint32_t slot = hash % scopes->name_slots;
  while (scopes->names[slot].text.bytes && !text_equal(scopes->names[slot].text, text))
    slot = (slot + 1) % scopes->name_slots;
  scopes->names[slot].text = text;
  return slot;
}

static bool is_scope(const Node *node) { return !node->parent || has_any(node, ROLE(SCOPE) | CALLABLE); }

// The parameters of a prototype or of a function type declare nothing.
static bool in_idle_parameters(const Node *pattern, const Node *scope) {
  uint32_t lists = 0;
  for (const Node *node = pattern; node != scope; node = node->parent) lists += is(node, PARAMETERS);
  if (!lists) return false;
  const Node *body = has_any(scope, CALLABLE | ROLE(ARM)) ? first_part(scope) : NULL;
  return lists > 1 || !body || pattern->span.end > body->span.start;
}

static Span reach_of(const Node *pattern, const Node *scope) {
  const Node *declaration = pattern->parent;
  const Node *body = has_any(declaration, COMPOUND) ? first_part(declaration) : NULL;
  Span reach = {body ? body->span.start : declaration->span.end, scope->span.end};
  // Parameters are not known to the rest of the signature.
  if (is_function(scope) && reach.start < first_part(scope)->span.start) reach.start = first_part(scope)->span.start;
  // What a test declares is known only where the test held.
  for (const Node *node = pattern; node != scope; node = node->parent)
    if (is(node, CONDITION) && is(scope, BRANCH) && first_part(scope)) reach.end = first_part(scope)->span.end;
  return reach;
}

static void bind(Scopes *scopes, const Node *variable) {
  const Facts *facts = facts_of(scopes, variable);
  if (spelt(scopes->tree, variable, "_") || in_idle_parameters(facts->pattern, facts->scope)) return;
  Facts *scope = facts_of(scopes, facts->scope);
  Binding *binding = zeroed(1, sizeof *binding);
  *binding = (Binding){facts->name, reach_of(facts->pattern, facts->scope), scope->bindings};
  scope->bindings = binding;
}

Scopes *scopes_of(const Tree *tree) {
  Scopes *scopes = zeroed(1, sizeof *scopes);
  scopes->tree = tree;
  scopes->facts = zeroed(tree->end - tree->nodes, sizeof(Facts));
  scopes->name_slots = 1;
  for (const Node *node = tree->nodes; node < tree->end; node++) scopes->name_slots += 2 * is(node, VARIABLE);
  scopes->names = zeroed(scopes->name_slots, sizeof(Name));

  for (const Node *node = tree->nodes + 1; node < tree->end; node++) {
    Facts *facts = facts_of(scopes, node);
    const Facts *above = facts_of(scopes, node->parent);
    facts->scope = is_scope(node->parent) ? node->parent : above->scope;
    facts->outermost = !above->outermost && has_any(node->parent, CALLABLE) ? node->parent : above->outermost;
    facts->pattern = is(node, BINDS) ? node : is(node, BINDS_TOO) ? above->pattern : NULL;
    if (!is(node, VARIABLE)) continue;
    facts->name = intern(scopes, text_at(tree, node->span));
    if (facts->pattern && !is(node, NOT_VALUE)) bind(scopes, node);
  }
  return scopes;
}

bool declares(const Scopes *scopes, const Node *node) { return facts_of(scopes, node)->pattern; }

const Node *outermost_function(const Scopes *scopes, const Node *node) { return facts_of(scopes, node)->outermost; }

// A walk outward from a use, over the bindings that it can see.
typedef struct {
  const Node *use, *scope;
  const Binding *next;
  bool left_function, deferred, isolated;
} Lookup;

static bool is_local(const Scopes *scopes, const Node *scope) {
  return has_any(scope, CALLABLE) || outermost_function(scopes, scope);
}

static const Binding *next_visible(const Scopes *scopes, Lookup *lookup) {
  for (;;) {
    while (lookup->next) {
      const Binding *binding = lookup->next;
      lookup->next = binding->earlier;
      if (span_holds(binding->reach, lookup->use->span) || (lookup->deferred && is(lookup->scope, HOISTS)))
        return binding;
    }
    const Node *left = lookup->scope;
    if (!left->parent) return NULL;
    lookup->left_function |= has_any(left, CALLABLE);
    lookup->deferred |= has_any(left, CALLABLE | ROLE(DEFERRED));
    lookup->isolated |= is(left, ISOLATED);
    const Node *scope = lookup->scope = left->parent;
    bool hidden = (lookup->left_function && is(scope, SEALED)) || (lookup->isolated && is_local(scopes, scope));
    if (!hidden) lookup->next = facts_of(scopes, scope)->bindings;
  }
}

bool in_scope(const Scopes *scopes, const Node *node) { return in_scope_at(scopes, node, node); }

bool in_scope_at(const Scopes *scopes, const Node *node, const Node *use) {
  Lookup lookup = {.use = use, .scope = use};
  for (const Binding *binding; (binding = next_visible(scopes, &lookup));)
    if (text_equal(scopes->names[binding->name].text, text_at(scopes->tree, node->span))) return true;
  return false;
}

static void survey_mentions(Scopes *scopes, const Node *function) {
  if (!function || scopes->surveyed == function) return;
  scopes->surveyed = function;
  for (const Node *node = function, *end = after(scopes->tree, function); node < end; node++)
    if (is(node, VARIABLE)) scopes->names[facts_of(scopes, node)->name].mentioned_in = function;
}

Names other_variables(Scopes *scopes, const Node *use) {
  const Node *function = outermost_function(scopes, use);
  survey_mentions(scopes, function);
  scopes->found.count = 0;
  scopes->names[facts_of(scopes, use)->name].listed_for = use;
  Lookup lookup = {.use = use, .scope = use};
  for (const Binding *binding; (binding = next_visible(scopes, &lookup));) {
    Name *name = &scopes->names[binding->name];
    if (name->listed_for == use || (function && name->mentioned_in != function)) continue;
    name->listed_for = use;
    PUSH(scopes->found, name->text);
  }
  return scopes->found;
}
