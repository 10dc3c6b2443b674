/* A repository can name programs for git to run: hooks, a file monitor, filters, and helpers that
 * fetch missing objects. Profiling a program is no consent to these, so each is switched off. */
#include "nvmodel/provenance/git.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

#define COMMIT_HEADER "# branch.oid "

enum { PATIENCE_SECONDS = 1 };

static bool is_in_repository(const char *folder) {
  g_autofree char *mark = g_build_filename(folder, ".git", NULL);
  g_autofree char *parent = g_path_get_dirname(folder);
  return access(mark, F_OK) == 0 || (!g_str_equal(parent, folder) && is_in_repository(parent));
}

static void limit_time(void *unused G_GNUC_UNUSED) { alarm(PATIENCE_SECONDS); }

/* OVERRIDES are settings to make empty, which git also reads as false. */
static char **environment_for(char **overrides) {
  char **variables =
      g_strsplit("GIT_OPTIONAL_LOCKS=0 GIT_NO_LAZY_FETCH=1 GIT_ALLOW_PROTOCOL=none", " ", 0);
  if (g_getenv("HOME")) variables = g_environ_setenv(variables, "HOME", g_getenv("HOME"), TRUE);
  unsigned count = 0;
  for (; overrides && overrides[count] && *overrides[count]; count++) {
    g_autofree char *key = g_strdup_printf("GIT_CONFIG_KEY_%u", count);
    g_autofree char *value = g_strdup_printf("GIT_CONFIG_VALUE_%u", count);
    variables = g_environ_setenv(variables, key, overrides[count], TRUE);
    variables = g_environ_setenv(variables, value, "", TRUE);
  }
  g_autofree char *number = g_strdup_printf("%u", count);
  return g_environ_setenv(variables, "GIT_CONFIG_COUNT", number, TRUE);
}

/* What git prints, or NULL if it fails. */
static char *ask(const char *folder, const char *question, char **overrides) {
  g_autofree char *git = g_find_program_in_path("git");
  g_autofree char *line =
      g_strconcat("git -c core.fsmonitor= -c core.hooksPath=/dev/null ", question, NULL);
  g_auto(GStrv) words = g_strsplit(line, " ", 0);
  g_auto(GStrv) environment = environment_for(overrides);
  g_autofree char *answer = NULL;
  int status = 0;
  if (!git) return NULL;
  g_free(words[0]);
  words[0] = g_steal_pointer(&git);
  bool ran = g_spawn_sync(folder, words, environment, G_SPAWN_STDERR_TO_DEV_NULL, limit_time, NULL,
                          &answer, NULL, &status, NULL);
  return ran && status == 0 ? g_steal_pointer(&answer) : NULL;
}

static char **filters_of(const char *settings) {
  g_auto(GStrv) names = g_strsplit(settings, "\n", 0);
  g_autoptr(GStrvBuilder) filters = g_strv_builder_new();
  for (char **name = names; *name; name++)
    if (g_str_has_prefix(*name, "filter.")) g_strv_builder_add(filters, *name);
  return g_strv_builder_end(filters);
}

static char *marked(const char *hash, const char *mark) {
  int length = (int)strspn(hash, "0123456789abcdef");
  return length ? g_strdup_printf("%.*s%s", length, hash, mark) : NULL;
}

static bool lists_changes(const char *status) {
  return strstr(status, "\n1 ") || strstr(status, "\nu ");
}

char *git_commit_of(const char *folder) {
  if (!is_in_repository(folder)) return NULL;
  g_autofree char *settings = ask(folder, "config --list --name-only", NULL);
  if (!settings) return NULL;
  g_auto(GStrv) filters = filters_of(settings);
  g_autofree char *status = ask(folder,
                                "status --porcelain=v2 --branch --no-ahead-behind --no-renames "
                                "--untracked-files=no --ignore-submodules=all",
                                filters);
  if (status && g_str_has_prefix(status, COMMIT_HEADER))
    return marked(status + strlen(COMMIT_HEADER), lists_changes(status) ? "-dirty" : "");
  g_autofree char *head = ask(folder, "rev-parse --verify HEAD", NULL);
  return head ? marked(head, "-unchecked") : NULL;
}
