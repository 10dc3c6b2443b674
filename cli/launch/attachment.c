/* Each process gets an attacher of its own, which writes a segment as the runtime would. */
#include "cli/launch/attachment.h"

#include "cli/launch/child.h"
#include "cli/launch/shell_line.h"
#include "cli/live/leftovers.h"
#include "cli/live/running.h"
#include "cli/profiles/output.h"
#include "cli/profiles/places.h"
#include "cli/profiles/segments.h"
#include "cli/system/companion.h"
#include "cli/usage/message.h"
#include "format/settings.h"
#include "instrumenter/wrapper/system/proc.h"
#include "nvmodel/containers/for_each.h"
#include "nvmodel/profile/profile.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct attacher {
  int target;
  struct companion process;
};

struct attachment {
  GArray *attachers;
  char *folder;
};

static void finish_attachers(const struct attachment *attachment) {
  FOR_EACH(struct attacher, attacher, attachment->attachers) {
    companion_dismiss(&attacher->process);
  }
  FOR_EACH(struct attacher, attacher, attachment->attachers) {
    companion_finish(&attacher->process);
  }
}

static void start_attacher(struct attachment *attachment, int target) {
  g_autofree char *program = proc_installed_file("parlance-attacher");
  g_autofree char *pid = g_strdup_printf("%d", target);
  struct attacher attacher = {.target = target};
  if (companion_fork(&attacher.process, COMPANION_ANSWERS) == 0) {
    execl(program, program, pid, NULL);
    dprintf(STDOUT_FILENO, "cannot run '%s': %s; install Parlance again\n", program,
            g_strerror(errno));
    _exit(STATUS_FAILED);
  }
  g_array_append_val(attachment->attachers, attacher);
}

static void await_answers(const struct attachment *attachment) {
  FOR_EACH(struct attacher, attacher, attachment->attachers) {
    g_autofree char *answer = companion_answer(&attacher->process);
    if (answer && !*answer) continue;
    finish_attachers(attachment);
    segments_remove_folder(attachment->folder);
    die(STATUS_FAILED, "cannot attach to process %d: %s", attacher->target,
        answer ? answer : "Parlance failed to read it; start it with 'parlance run'");
  }
}

static bool is_any_left(const struct attachment *attachment) {
  FOR_EACH(const struct attacher, attacher, attachment->attachers) {
    siginfo_t ending = {0};
    if (!waitid(P_PID, (id_t)attacher->process.pid, &ending, WEXITED | WNOHANG | WNOWAIT) &&
        !ending.si_pid)
      return true;
  }
  return false;
}

static void await_end(const struct attachment *attachment, double seconds) {
  uint64_t end = seconds ? proc_clock() + (uint64_t)(seconds * 1e9) : UINT64_MAX;
  for (uint64_t now; is_any_left(attachment) && (now = proc_clock()) < end;)
    if (child_await_signal(end - now)) return;
}

static char **command_of(int pid) {
  gsize size = 0;
  g_autofree char *words = proc_read(pid, "cmdline", &size);
  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  for (char *word = words; word && word < words + size; word += strlen(word) + 1)
    g_strv_builder_add(command, word);
  if (!words || !size) die(STATUS_FAILED, "cannot attach to process %d: it has ended", pid);
  return g_strv_builder_end(command);
}

static int write_profile(struct output *output, const char *folder, const struct run_facts *facts) {
  g_autofree char *error = NULL;
  if (!output_write(output, folder, facts, &error)) {
    g_autofree char *name = shell_word(output->name), *from = shell_word(folder);
    running_abandon();
    say("%s; with room, or another -o, run 'parlance merge -o %s %s'", error, name, from);
    return STATUS_FAILED;
  }
  running_withdraw();
  segments_remove_folder(folder);
  output_summarize(output);
  return 0;
}

int attachment_run(const struct attachment_plan *plan) {
  g_auto(GStrv) command = command_of(g_array_index(plan->pids, int, 0));
  g_autofree char *program = g_path_get_basename(command[0]), *line = shell_line(command);
  g_autofree char *name = g_strconcat(program, PROFILE_SUFFIX, NULL);
  static struct output output; /* which owns its names for good */
  output = output_prepare(plan->output ? plan->output : name);
  child_hold_signals();
  leftovers_sweep();
  g_autofree char *place = places_choose(NULL);
  g_autofree char *folder = segments_make_folder(place ? place : output.folder);
  if (!folder)
    die(STATUS_FAILED, "cannot keep segments in '%s': %s; set XDG_STATE_HOME to another folder",
        place ? place : output.folder, g_strerror(errno));
  g_setenv(SEGMENT_FOLDER_VARIABLE, folder, TRUE);
  g_autoptr(GArray) attachers = g_array_new(FALSE, FALSE, sizeof(struct attacher));
  struct attachment attachment = {attachers, folder};
  FOR_EACH(const int, pid, plan->pids) { start_attacher(&attachment, *pid); }
  await_answers(&attachment);
  struct run_facts facts = {.command = line,
                            .label = plan->label,
                            .ran_here = true,
                            .is_attached = true,
                            .lacks_ending = true,
                            .start_time = proc_clock()};
  running_announce(folder, output.target, &facts);
  if (!plan->seconds) say("attached; press Ctrl-C to write the profile");
  await_end(&attachment, plan->seconds);
  finish_attachers(&attachment);
  facts.start_time = 0; /* each segment knows its own times better */
  return write_profile(&output, folder, &facts);
}
