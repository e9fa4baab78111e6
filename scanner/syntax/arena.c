// Tree-sitter makes and frees millions of small blocks, and its binding sends each through Go. Here they come from an
// arena instead, which is dropped as a whole after the parse.
#include "arena.h"

#include <stdlib.h>
#include <string.h>

void ts_set_allocator(void *, void *, void *, void *);

// What stands before a block: its class while it is in use, and else the next free block of that class.
union Header {
  size_t size_class;
  union Header *next_free;
};

static _Thread_local Arena *current;

enum { SMALL_CLASSES = 32, SMALL_STEP = 16, CHUNK_SIZE = 32 << 10 };

// The sizes of the classes, headers included, grow by steps at first, and are then powers of two.
static size_t size_of(size_t size_class) {
  return size_class < SMALL_CLASSES ? (size_class + 1) * SMALL_STEP : (size_t)1 << (size_class - SMALL_CLASSES);
}

static size_t class_for(size_t size) {
  size_t last = size + sizeof(union Header) - 1;
  return last < SMALL_CLASSES * SMALL_STEP ? last / SMALL_STEP : SMALL_CLASSES + 64 - __builtin_clzll(last);
}

static void *cut(Arena *arena, size_t size) {
  if (size > arena->left) {
    arena->left = size > CHUNK_SIZE ? size : CHUNK_SIZE;
    void **chunk = malloc(sizeof(void *) + arena->left);
    if (!chunk) abort();  // as tree-sitter does
    *chunk = arena->chunks;
    arena->chunks = chunk;
    arena->next = (char *)(chunk + 1);
  }
  arena->left -= size;
  arena->next += size;
  return arena->next - size;
}

static void *take(size_t size) {
  size_t size_class = class_for(size);
  union Header *block = current->free_blocks[size_class];
  if (block) {
    current->free_blocks[size_class] = block->next_free;
  } else {
    block = cut(current, size_of(size_class));
  }
  block->size_class = size_class;
  return block + 1;
}

static void give_back(void *memory) {
  if (!memory) return;
  union Header *block = (union Header *)memory - 1, **free_blocks = &current->free_blocks[block->size_class];
  block->next_free = *free_blocks;
  *free_blocks = block;
}

static void *take_zeroed(size_t count, size_t size) { return memset(take(count * size), 0, count * size); }

static void *resize(void *memory, size_t size) {
  if (!memory) return take(size);
  size_t room = size_of(((union Header *)memory - 1)->size_class) - sizeof(union Header);
  if (size <= room) return memory;
  void *moved = memcpy(take(size), memory, room);
  give_back(memory);
  return moved;
}

void use_arenas(void) { ts_set_allocator(take, take_zeroed, resize, give_back); }

void enter_arena(Arena *arena) {
  *arena = (Arena){0};
  current = arena;
}

void drop_arena(void) {
  while (current->chunks) {
    void **chunk = current->chunks;
    current->chunks = *chunk;
    free(chunk);
  }
  current = NULL;
}
