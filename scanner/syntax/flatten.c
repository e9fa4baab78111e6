// Parses a file and copies its tree in one call, because each crossing from Go costs more than the work behind it.
#include "flatten.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

// The part of tree-sitter's api.h in use. Its Go binding compiles the library but does not export the header.
typedef struct { uint32_t context[4]; const void *id, *tree; } TSNode;
typedef struct { const void *tree, *id; uint32_t context[3]; } TSTreeCursor;
void ts_set_allocator(void *, void *, void *, void *);
void *ts_parser_new(void);
void ts_parser_delete(void *);
bool ts_parser_set_language(void *, const void *);
void *ts_parser_parse_string(void *, const void *, const char *, uint32_t);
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

// The binding routes every malloc through Go, which makes parsing half as slow again.
void use_libc_allocator(void) { ts_set_allocator(NULL, NULL, NULL, NULL); }

Flat flatten(Grammar grammar, const char *text, uint32_t length) {
  void *parser = ts_parser_new();
  ts_parser_set_language(parser, grammar.language);
  void *tree = ts_parser_parse_string(parser, NULL, text, length);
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
  ts_parser_delete(parser);
  return flat;
}
