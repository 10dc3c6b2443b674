/* Prints a sum and ends with status 7. With an argument, it stops halfway: it makes the file
 * `ready` in that folder, and waits for `go`. Its second half needs much new room in a segment. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LENGTH = 1 << 14, THREADS = 12, PATIENCE = 6000 };

static double *values;

static void *fill(void *unused) {
  for (int i = 0; i < LENGTH; i++) values[i] += i;
  return unused;
}

static void pause_in(const char *folder) {
  if (chdir(folder) || mkdir("ready", 0777)) exit(1);
  for (int i = 0; i < PATIENCE && access("go", F_OK); i++) usleep(10000);
}

static int run_child(void) {
  pid_t child = fork();
  if (child == 0) exit(fill(NULL) ? 1 : 3);
  int status = 0;
  waitpid(child, &status, 0);
  return status;
}

int main(int argc, char **argv) {
  values = calloc(LENGTH, sizeof *values);
  fill(NULL);
  if (argc > 1) pause_in(argv[1]);
  for (int i = 0; i < THREADS; i++) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, fill, NULL) || pthread_join(thread, NULL)) return 1;
  }
  int status = run_child();
  printf("sum %.0f, child %d\n", values[LENGTH - 1], status);
  return 7;
}
