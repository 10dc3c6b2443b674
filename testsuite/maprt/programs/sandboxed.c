/* Works before and after it enters a sandbox: a strict one, one that allows only its own system
 * calls, or one that forbids a single other call. */
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LOAD_NUMBER BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr))
#define ANSWER(verdict) BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_##verdict)
#define RULE(call, verdict) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##call, 0, 1), ANSWER(verdict)
#define FILTER(steps) (&(struct sock_fprog){sizeof(steps) / sizeof *(steps), steps})

static struct sock_filter narrow[] = {LOAD_NUMBER, RULE(write, ALLOW), RULE(exit_group, ALLOW),
                                      ANSWER(KILL_PROCESS)};
static struct sock_filter wide[] = {LOAD_NUMBER, RULE(ptrace, KILL_PROCESS), ANSWER(ALLOW)};

int filled[1000];

static void fill(void) {
  for (int i = 0; i < 1000; i++) filled[i] = i;
}

int main(int count, char **words) {
  const char *kind = words[count - 1];
  fill();
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  syscall(SYS_seccomp, SECCOMP_SET_MODE_STRICT, 1, NULL);
  syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, NULL);
  if (!strcmp(kind, "strict") && prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT)) return 1;
  if (!strcmp(kind, "wide") && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, FILTER(wide))) return 1;
  if (!strcmp(kind, "narrow") && syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, FILTER(narrow)))
    return 1;
  fill();
  for (volatile int i = 0; i < 20000000; i++) continue;
  if (write(1, "done\n", 5) != 5) return 1;
  return strcmp(kind, "strict") ? 0 : (int)syscall(SYS_exit, 0);
}
