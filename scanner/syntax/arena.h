#include <stddef.h>

// The memory of one parse.
typedef struct {
  union Header *free_blocks[97];  // by class
  void **chunks;                  // each starts with the address of the one before
  char *next;
  size_t left;
} Arena;

// From here on, tree-sitter may be used only between enter_arena and drop_arena, on the thread that calls those.
void use_arenas(void);
void enter_arena(Arena *);
void drop_arena(void);
