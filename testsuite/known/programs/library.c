// memcpy and its kin count their bytes; other library code makes an array inexact.
// also: -O2 -D_FORTIFY_SOURCE=2
// expect: instrumented
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

char shifted[100], zeroed[100], built[100], rows[10][16], line[16], empty[8], source[64], copy[64];
char printed[64], same[32], alike[32];

int main(int argc, char **argv) {
  // expect: moves("shifted"; 90; 90)
  memmove(shifted + 10, shifted, 90);
  // expect: moves("zeroed"; 0; 60) and moves("built"; 0; 70)
  bzero(zeroed, 60);
  __builtin_memset(built, 1, 70);
  // expect: moves("rows"; 0; 16 * 5) and moves("line"; 16 * 5; 0)
  for (int i = 0; i < 10; i++)
    if (i % 2) memcpy(rows[i], line, sizeof line);
  // expect: moves("empty"; 0; 1)
  empty[0] = 1;
  memset(empty, 0, argc - 1);
  // expect: honest("cleared"; 0; 400)
  int *cleared = memset(malloc(400), 0, 400);
  // expect: honest("sized"; 0; 1 + 2 + 3)
  char *sized = malloc(16);
  for (int n = 1; n < 4;) memset(sized, 0, n++);
  free(sized);
  // expect: honest("source"; 11; 10) and honest("copy"; 0; 11)
  memset(source, 'x', 10);
  strcpy(copy, source);
  // expect: honest("printed"; 0; 1 + 6)
  printed[0] = 0;
  snprintf(printed, sizeof printed, "%d", 12344 + argc);
  // expect: runs("sentinels"; 1; 3)
  const void *sentinel = (void *)-1;
  for (int i = 0; i < 3; i++) { fprintf(stdout, "%p", sentinel); } // @sentinels
  // expect: honest("same"; 32; 1)
  same[0] = 0;
  return memcmp(same, alike, 32) || !cleared;
}
