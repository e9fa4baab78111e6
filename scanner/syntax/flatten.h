#include <stdbool.h>
#include <stdint.h>

// One named node. Nodes are stored in pre-order, so a node's first child is the record after it.
typedef struct {
  uint32_t start, end;  // byte offsets
  uint32_t parent;
  uint32_t after;  // the first record that is no descendant
  uint8_t kind, field, op;
  uint16_t flags;
} Record;

// What a grammar's symbol becomes: a kind of node, or an operator or flag on its parent.
typedef struct {
  uint8_t kind, op;
  bool leaf;
  uint16_t flag;
} Symbol;

typedef struct {
  const void *language;
  const Symbol *symbols;
  uint32_t symbol_count;
  const uint8_t *fields;
  uint8_t error_kind, comment_kind;
} Grammar;

typedef struct {
  Record *records;  // the nodes, then the comments; the caller frees it. NULL if the budget ran out
  uint32_t nodes, comments;
  uint32_t depth;
  int64_t spent;  // nanoseconds of CPU time
} Flat;

// Undoes the Go binding's allocator, which sends every malloc and free through Go.
void use_default_allocator(void);

Flat flatten(Grammar grammar, const char *text, uint32_t length, int64_t budget);
