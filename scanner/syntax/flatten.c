// Parses a file and copies its tree in one call, because each crossing from Go costs more than the work behind it.
#include "flatten.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// The part of tree-sitter's api.h in use. Its Go binding compiles the library but does not export the header.
typedef struct { uint32_t context[4]; const void *id, *tree; } TSNode;
typedef struct { const void *tree, *id; uint32_t context[3]; } TSTreeCursor;
typedef struct { uint32_t row, column; } TSPoint;
typedef struct { void *payload; const char *(*read)(void *, uint32_t, TSPoint, uint32_t *); int encoding; void *decode; } TSInput;
typedef struct { void *payload; uint32_t current_byte_offset; bool has_error; } TSParseState;
typedef struct { void *payload; bool (*progress_callback)(TSParseState *); } TSParseOptions;
void ts_set_allocator(void *, void *, void *, void *);
void *ts_parser_new(void);
bool ts_parser_set_language(void *, const void *);
void *ts_parser_parse_with_options(void *, const void *, TSInput, TSParseOptions);
void ts_tree_delete(void *);
TSNode ts_tree_root_node(const void *);
uint32_t ts_node_descendant_count(TSNode);
uint16_t ts_node_symbol(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
bool ts_node_has_error(TSNode);
bool ts_node_is_missing(TSNode);
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);

void use_default_allocator(void) { ts_set_allocator(NULL, NULL, NULL, NULL); }

// CPU time, unlike the clock, does not depend on what else the machine is doing.
static int64_t cpu_time(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

typedef struct {
  const char *text;
  uint32_t length, polls;
  int64_t budget, start;
} Job;

// The clock is a system call, so it starts when it is first read. Most texts are parsed before that.
static int64_t time_spent(Job *job) {
  int64_t now = cpu_time();
  if (!job->start) job->start = now;
  return now - job->start;
}

static const char *read_text(void *payload, uint32_t offset, TSPoint point, uint32_t *length) {
  const Job *job = payload;
  *length = offset < job->length ? job->length - offset : 0;
  return *length ? job->text + offset : "";
}

static bool is_overdue(TSParseState *state) {
  Job *job = state->payload;
  // Only the recovery from an error takes long.
  return (state->has_error || ++job->polls % 8 == 0) && time_spent(job) > job->budget;
}

Flat flatten(Grammar grammar, const char *text, uint32_t length, int64_t budget) {
  static _Thread_local void *parser; // it keeps its buffers
  if (!parser) parser = ts_parser_new();
  Job job = {.text = text, .length = length, .budget = budget};
  ts_parser_set_language(parser, grammar.language);
  void *tree = ts_parser_parse_with_options(parser, NULL, (TSInput){&job, read_text}, (TSParseOptions){&job, is_overdue});
  if (!tree) return (Flat){.spent = time_spent(&job)};
  TSNode root = ts_tree_root_node(tree);
  bool damaged = ts_node_has_error(root);
  uint32_t capacity = ts_node_descendant_count(root);
  Record *records = malloc(capacity * sizeof(Record));
  Flat flat = {.records = records};

  TSTreeCursor cursor = ts_tree_cursor_new(root);
  uint32_t parent = 0, depth = 0;
  do {
    TSNode node = ts_tree_cursor_current_node(&cursor);
    uint16_t id = ts_node_symbol(node);
    bool broken = id >= grammar.symbol_count || (damaged && ts_node_is_missing(node));
    Symbol symbol = broken ? (Symbol){.kind = grammar.error_kind} : grammar.symbols[id];
    if (symbol.kind == 0) {
      records[parent].flags |= symbol.flag;
      if (symbol.op) records[parent].op = symbol.op;
    } else {
      Record record = {ts_node_start_byte(node), ts_node_end_byte(node), parent, flat.nodes + 1, symbol.kind};
      if (symbol.kind == grammar.comment_kind) {
        records[capacity - ++flat.comments] = record;
      } else {
        record.field = grammar.fields[ts_tree_cursor_current_field_id(&cursor)];
        records[flat.nodes++] = record;
        if (!symbol.leaf && ts_tree_cursor_goto_first_child(&cursor)) {
          parent = flat.nodes - 1;
          if (++depth > flat.depth) flat.depth = depth;
          continue;
        }
      }
    }
    while (depth > 0 && !ts_tree_cursor_goto_next_sibling(&cursor)) {
      ts_tree_cursor_goto_parent(&cursor);
      records[parent].after = flat.nodes;
      parent = records[parent].parent;
      depth--;
    }
  } while (depth > 0);

  memmove(records + flat.nodes, records + capacity - flat.comments, flat.comments * sizeof(Record));
  ts_tree_cursor_delete(&cursor);
  ts_tree_delete(tree);
  if (job.start) flat.spent = time_spent(&job);
  return flat;
}
