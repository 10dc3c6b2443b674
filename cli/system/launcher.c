/* Recognises MPI launchers. MPICH's and Slurm's pass the whole environment on to other hosts, and
 * Open MPI's only what it is told to. */
#include "cli/system/launcher.h"

#include "format/settings.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

#define LIST_VARIABLE "OMPI_MCA_mca_base_env_list"
#define FILE_VARIABLE "OMPI_MCA_mca_base_envar_file_prefix"

static const char *const forwarded[] = {"LD_PRELOAD",
                                        "ASAN_OPTIONS",
                                        SEGMENT_FOLDER_VARIABLE,
                                        SEGMENT_BUDGET_VARIABLE,
                                        SEGMENT_EXACT_VARIABLE,
                                        SEGMENT_TRACE_VARIABLE,
                                        SEGMENT_KERNEL_VARIABLE,
                                        SEGMENT_COUNTERS_VARIABLE,
                                        SEGMENT_LOG_VARIABLE,
                                        SEGMENT_FALLBACK_VARIABLE,
                                        SEGMENT_HOST_VARIABLE};

bool launcher_is_one(const char *path) {
  static const char *const names[] = {"mpirun", "mpiexec", "orterun", "srun", NULL};
  g_autofree char *name = g_path_get_basename(path);
  name[strcspn(name, ".")] = '\0';
  return g_strv_contains(names, name);
}

/* Each launcher has its own options, so the first path of an executable file is taken. */
const char *launcher_program(char **command) {
  if (!launcher_is_one(command[0])) return command[0];
  for (char **word = command + 1; *word; word++)
    if (g_file_test(*word, G_FILE_TEST_IS_REGULAR) && g_file_test(*word, G_FILE_TEST_IS_EXECUTABLE))
      return *word;
  return command[0];
}

static char **forward_in_list(char **environment) {
  const char *delimiter = g_environ_getenv(environment, LIST_VARIABLE "_delimiter");
  g_autoptr(GString) list = g_string_new(g_environ_getenv(environment, LIST_VARIABLE));
  for (size_t i = 0; i < G_N_ELEMENTS(forwarded); i++)
    if (g_environ_getenv(environment, forwarded[i]))
      g_string_append_printf(list, "%s%s", delimiter ? delimiter : ";", forwarded[i]);
  return g_environ_setenv(environment, LIST_VARIABLE, list->str, TRUE);
}

static char **forward_in_file(char **environment, const char *folder) {
  g_autofree char *path = g_build_filename(folder, "forwarded", NULL);
  g_autoptr(GString) text = g_string_new(NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(forwarded); i++)
    if (g_environ_getenv(environment, forwarded[i]))
      g_string_append_printf(text, "-x %s\n", forwarded[i]);
  if (strpbrk(path, ",:") || !g_file_set_contents(path, text->str, -1, NULL)) return environment;
  return g_environ_setenv(environment, FILE_VARIABLE, path, FALSE);
}

/* Open MPI refuses a list together with -x, and together with a file. A file and -x agree. */
char **launcher_forward(char **command, char **environment, const char *segment_folder) {
  if (!launcher_is_one(command[0])) return environment;
  for (char **word = command; *word; word++)
    if (strstr(*word, "mca_base_env") || g_str_has_suffix(*word, "-tune")) return environment;
  if (g_environ_getenv(environment, LIST_VARIABLE)) return forward_in_list(environment);
  return forward_in_file(environment, segment_folder);
}
