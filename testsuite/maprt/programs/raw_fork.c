/* A parent and its child, made without glibc's `fork`, each fill an array. */
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

int parents[1000], childs[3000];

int main(int count, char **arguments) {
  (void)arguments;
  long child = count > 1 ? syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) : syscall(SYS_fork);
  if (child == 0) {
    for (int i = 0; i < 3000; i++) childs[i] = i;
    syscall(SYS_exit_group, 0);
  }
  wait(NULL);
  for (int i = 0; i < 1000; i++) parents[i] = i;
}
