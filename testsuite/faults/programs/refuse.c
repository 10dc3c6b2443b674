/* refuse FIRST LAST COMMAND...: runs the command, and fails those of the runtime's requests for
 * memory or disk that are numbered FIRST to LAST. Writes how many there were into `requests`.
 * The runtime makes its own system calls, so no preloaded library could do this. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POPULATE_WRITE = 23, AT_SYSTEM_CALL = SIGTRAP | 0x80, NO_TRACING = 77 };

static long first, last, requests;

static bool is_in_runtime(pid_t thread, unsigned long address) {
  char line[8192];
  snprintf(line, sizeof line, "/proc/%d/maps", thread);
  FILE *maps = fopen(line, "r");
  bool is_inside = false;
  while (maps && fgets(line, sizeof line, maps)) {
    char *dash;
    if (strtoul(line, &dash, 16) <= address && address < strtoul(dash + 1, NULL, 16))
      is_inside = strstr(line, "libmaprt") != NULL;
  }
  if (maps) fclose(maps);
  return is_inside;
}

static int error_for(const struct user_regs_struct *call) {
  switch (call->orig_rax) {
  case SYS_mmap: return ENOMEM;
  case SYS_ftruncate:
  case SYS_write: return ENOSPC;
  case SYS_openat: return call->rdx & O_CREAT ? ENOSPC : 0;
  case SYS_madvise: return call->rdx == POPULATE_WRITE ? EFAULT : 0;
  default: return 0;
  }
}

/* A call whose number is -1 is skipped, and returns what it finds in its register. */
static void judge(pid_t thread) {
  struct user_regs_struct call;
  if (ptrace(PTRACE_GETREGS, thread, NULL, &call) || (long)call.rax != -ENOSYS) return;
  int error = error_for(&call);
  if (!error || !is_in_runtime(thread, call.rip)) return;
  requests++;
  if (requests < first || requests > last) return;
  call.orig_rax = -1;
  call.rax = -error;
  ptrace(PTRACE_SETREGS, thread, NULL, &call);
}

static int follow(pid_t child) {
  int status;
  waitpid(child, &status, 0);
  if (!WIFSTOPPED(status)) return status;
  ptrace(PTRACE_SETOPTIONS, child, NULL,
         PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_EXITKILL);
  ptrace(PTRACE_SYSCALL, child, NULL, 0);
  for (pid_t thread; (thread = waitpid(-1, &status, __WALL)) > 0;) {
    if (!WIFSTOPPED(status) && thread == child) break;
    long number = WSTOPSIG(status);
    if (WIFSTOPPED(status) && number == AT_SYSTEM_CALL) judge(thread);
    bool is_ours = number == AT_SYSTEM_CALL || number == SIGTRAP || number == SIGSTOP;
    ptrace(PTRACE_SYSCALL, thread, NULL, is_ours ? 0 : number);
  }
  return status;
}

int main(int argc, char **argv) {
  if (argc < 4) return EXIT_FAILURE;
  first = strtol(argv[1], NULL, 10);
  last = strtol(argv[2], NULL, 10);
  pid_t child = fork();
  if (child == 0) {
    if (ptrace(PTRACE_TRACEME, 0, NULL, NULL)) _exit(NO_TRACING);
    _exit(execv(argv[3], argv + 3));
  }
  int status = follow(child);
  FILE *out = fopen("requests", "w");
  if (!out || fprintf(out, "%ld\n", requests) < 0 || fclose(out)) return EXIT_FAILURE;
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
