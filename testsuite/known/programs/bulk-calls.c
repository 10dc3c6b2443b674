// A call that moves many bytes counts for the array that it was given, each time round a loop.
// expect: instrumented
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

struct piece { char *text; long length; };
struct arena { char *base; size_t used; };

static void *take(struct arena *arena, size_t bytes) {
  size_t start = arena->used;
  arena->used = start + bytes;
  return arena->base + start;
}

int main(int argc, char **argv) {
  // expect: moves("rows"; 16; 16) and ([.arrays[] | select(named("rows[]")) | .bytes_written] | is([64, 64]))
  char *upper = malloc(64);
  char *lower = malloc(64);
  char **rows = malloc(2 * sizeof *rows);
  rows[0] = upper, rows[1] = lower;
  for (int i = 0; i <= argc; i++) memset(rows[i], 0, 64);

  // expect: moves("pieces[].text"; 0; 3 + 5) and moves("pieces"; 32; 32)
  char *head = malloc(8);
  char *tail = malloc(8);
  struct piece *pieces = malloc(2 * sizeof *pieces);
  pieces[0].text = head, pieces[0].length = 3, pieces[1].text = tail, pieces[1].length = 5;
  for (int i = 0; i <= argc; i++) memcpy(pieces[i].text, "abcdefgh", pieces[i].length);

  // The last call has nothing to do, at the end of the array.
  // expect: moves("filled"; 0; 64)
  char *filled = malloc(64);
  for (int at = 0; at <= 64 * argc; at += 32) memset(filled + at, 1, at < 64 ? 32 : 0);

  // expect: honest("masses"; 0; 68) and honest("ids"; 0; 68)
  struct arena arena = {malloc(4096), 0};
  float *masses = take(&arena, 64);
  int *ids = take(&arena, 64);
  masses[0] = ids[0] = 1;
  memset(arena.base, 0, arena.used);

  // expect: array("word") | .bytes_read == null and .bytes_written == 5
  char *word = malloc(5), *words[] = {argv[0], "--word", NULL};
  strcpy(word, "word");
  struct option options[2] = {{0}};
  options[0].name = word;
  return getopt_long(2, words, "", options, NULL);
}
