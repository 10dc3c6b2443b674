/* Starts `parlance run` for each setting, and reads the profiles that it leaves. */
#include "cli/launch/scale_runs.h"

#include "cli/profiles/files.h"
#include "cli/system/launcher.h"
#include "cli/usage/message.h"
#include "instrumenter/wrapper/system/proc.h"
#include "nvmodel/profile/profile.h"
#include "nvmodel/scaling/observation.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

void scale_runs_add(GPtrArray *runs, const char *path, const char *size) {
  sqlite3 *profile = files_open_profile(path);
  char *error = NULL;
  struct observation *run = observation_read(profile, path, &error);
  if (!run) die(STATUS_FAILED, "%s", error);
  sqlite3_close(profile);
  if (size) run->size = g_ascii_strtod(size, NULL);
  g_ptr_array_add(runs, run);
}

static bool mentions(char **command, const char *placeholder) {
  while (*command && !strstr(*command, placeholder)) command++;
  return *command;
}

static void check_placeholders(const struct scale_plan *plan) {
  if (plan->sizes && !mentions(plan->command, "{size}"))
    die(STATUS_USAGE, "--sizes needs {size} in the command, as in: ./solver {size}");
  if (!plan->sizes && mentions(plan->command, "{size}"))
    die(STATUS_USAGE, "the command has {size}; give its values, as in --sizes 100,200,400");
  if (!plan->threads && mentions(plan->command, "{threads}"))
    die(STATUS_USAGE, "the command has {threads}; give its values, as in --threads 1,2,4");
}

/* A new one each time, so that a folder holds one study. */
static char *make_folder(const struct scale_plan *plan) {
  if (plan->folder && g_mkdir_with_parents(plan->folder, 0777))
    die(STATUS_FAILED, "cannot make %s: %s; choose another --folder", plan->folder,
        strerror(errno));
  if (plan->folder) return g_strdup(plan->folder);
  g_autofree char *program = g_path_get_basename(launcher_program(plan->command));
  for (int number = 1;; number++) {
    g_autofree char *folder = g_strdup_printf("%s-scale-%d", program, number);
    if (mkdir(folder, 0777) == 0) return g_steal_pointer(&folder);
    if (errno != EEXIST)
      die(STATUS_FAILED, "cannot make %s: %s; choose a --folder", folder, strerror(errno));
  }
}

static char **command_for(const struct scale_plan *plan, const char *path, const char *threads,
                          const char *size) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_autofree char *self = proc_own_program();
  g_strv_builder_add_many(words, self ? self : "parlance", "run", "-o", path, "--", NULL);
  for (char **word = plan->command; *word; word++) {
    g_autoptr(GString) filled = g_string_new(*word);
    if (threads) g_string_replace(filled, "{threads}", threads, 0);
    if (size) g_string_replace(filled, "{size}", size, 0);
    g_strv_builder_add(words, filled->str);
  }
  return g_strv_builder_end(words);
}

/* What the runs print goes to a file beside each profile, so that our own output stays data. */
static void profile_once(const struct scale_plan *plan, const char *stem, const char *path,
                         const char *threads, const char *size) {
  g_auto(GStrv) command = command_for(plan, path, threads, size);
  g_auto(GStrv) environment = g_get_environ();
  if (threads && !mentions(plan->command, "{threads}"))
    environment = g_environ_setenv(environment, "OMP_NUM_THREADS", threads, TRUE);
  g_autofree char *log = g_strconcat(stem, ".log", NULL);
  FILE *output;
  /* An earlier log stays, as an earlier profile does. */
  for (int number = 1; !(output = fopen(log, "wxe")) && errno == EEXIST; number++) {
    g_free(log);
    log = g_strdup_printf("%s.%d.log", stem, number);
  }
  if (!output)
    die(STATUS_FAILED, "cannot write %s: %s; choose another --folder", log, strerror(errno));
  GPid child = 0;
  GError *error = NULL;
  int status = 0;
  lseek(STDIN_FILENO, 0, SEEK_SET); /* Each run reads the whole input, if that is a file. */
  if (!g_spawn_async_with_fds(NULL, command, environment,
                              G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CHILD_INHERITS_STDIN |
                                  G_SPAWN_SEARCH_PATH,
                              NULL, NULL, &child, -1, fileno(output), fileno(output), &error))
    die(STATUS_FAILED, "%s", error->message);
  fclose(output);
  if (waitpid(child, &status, 0) > 0 && status)
    die(STATUS_FAILED, "the command failed (%s %d); %s has what it printed",
        WIFSIGNALED(status) ? "signal" : "status",
        WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status), log);
}

static void add_setting(GPtrArray *runs, const struct scale_plan *plan, const char *folder,
                        const char *threads, const char *size, int repeat) {
  g_autoptr(GString) stem = g_string_new(folder);
  g_string_append(stem, "/run");
  if (size) g_string_append_printf(stem, "-s%s", size);
  if (threads) g_string_append_printf(stem, "-t%s", threads);
  if (plan->repeats > 1) g_string_append_printf(stem, "-r%d", repeat);
  g_autofree char *path = g_strconcat(stem->str, PROFILE_SUFFIX, NULL);
  say("running %s", path);
  profile_once(plan, stem->str, path, threads, size);
  scale_runs_add(runs, path, size ? size : "1");
  const struct observation *run = runs->pdata[runs->len - 1];
  if (threads && run->threads != g_ascii_strtoll(threads, NULL, 10))
    say("that run worked on %d thread%s, not %s", run->threads, run->threads == 1 ? "" : "s",
        threads);
}

/* Repeats take turns, so that a slow minute of the machine does not fall on one setting. */
GPtrArray *scale_runs_make(const struct scale_plan *plan) {
  check_placeholders(plan);
  g_autofree char *folder = make_folder(plan);
  GPtrArray *runs = g_ptr_array_new_with_free_func(observation_free);
  for (int repeat = 1; repeat <= plan->repeats; repeat++)
    for (int s = 0; plan->sizes ? plan->sizes[s] != NULL : !s; s++)
      for (int t = 0; plan->threads ? plan->threads[t] != NULL : !t; t++)
        add_setting(runs, plan, folder, plan->threads ? plan->threads[t] : NULL,
                    plan->sizes ? plan->sizes[s] : NULL, repeat);
  return runs;
}
