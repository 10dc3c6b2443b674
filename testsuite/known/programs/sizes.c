// An array that several call paths allocate has the size that was live at once.
// expect: size("in_turn"; 3000000) and size("together"; 5000000) and size("resized"; 4000000)
// expect: size("rows[]"; 2000000) and size("halves[]"; 2000000)
// Processes that run one after another do not add up.
// expect: size("in_child"; 1000000)
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

void *volatile escaped;

__attribute__((noinline)) static char *either(int is_large, size_t unit) {
  if (is_large) return malloc(3 * unit);
  return calloc(2, unit);
}

__attribute__((noinline)) static char *any(int is_zeroed, size_t size) {
  if (is_zeroed) return calloc(1, size);
  return malloc(size);
}

static void use(char *block) {
  block[1] = 1;
  escaped = block;
}

int main(void) {
  for (int i = 0; i < 6; i++) {
    char *in_turn = either(i % 2, 1000000);
    use(in_turn);
    free(in_turn);
  }
  for (int i = 0; i < 2; i++) {
    char *together = either(i, 1000000);
    use(together);
  }
  char *resized = malloc(1000000);
  for (int i = 0; i < 3; i++) {
    resized = realloc(resized, 4000000);
    use(resized);
    resized = realloc(resized, 2000000);
    use(resized);
  }
  char *rows[1000];
  for (int round = 0; round < 4; round++) {
    for (int i = 0; i < 1000; i++) rows[i] = any(round % 2, 2000);
    for (int i = 0; i < 1000; i++) use(rows[i]);
    for (int i = 0; i < 1000; i++) free(rows[i]);
  }
  char *halves[1000];
  for (int i = 0; i < 1000; i++) halves[i] = any(i < 500, 2000);
  for (int i = 0; i < 1000; i++) use(halves[i]);
  for (int i = 0; i < 1000; i++) free(halves[i]);
  for (int i = 0; i < 3; i++) {
    if (fork() == 0) {
      char *in_child = malloc(1000000);
      use(in_child);
      exit(0);
    }
    wait(NULL);
  }
  return 0;
}
