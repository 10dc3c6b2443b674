/* Finds the tightest processor quota from this process's control group up to the root. */
#include "nvmodel/provenance/quota.h"

#include <glib.h>
#include <string.h>

/* Zero where the file or the word is missing, or is no number, as `max` is. */
static double number_in(const char *folder, const char *name, unsigned word) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  g_autofree char *text = NULL;
  if (!g_file_get_contents(path, &text, NULL, NULL)) return 0;
  g_auto(GStrv) words = g_strsplit(text, " ", -1);
  return word < g_strv_length(words) ? g_ascii_strtod(words[word], NULL) : 0;
}

static double quota_in(const char *folder, gboolean is_unified) {
  double time = number_in(folder, is_unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
  if (time <= 0) return 0;
  double period =
      is_unified ? number_in(folder, "cpu.max", 1) : number_in(folder, "cpu.cfs_period_us", 0);
  return period > 0 ? time / period : 0;
}

static double tighter(double a, double b) { return a > 0 && (b <= 0 || a < b) ? a : b; }

static double quota_above(char *group, gboolean is_unified) {
  const char *root = is_unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu";
  double quota = 0;
  for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
    *end = '\0';
    g_autofree char *folder = g_strconcat(root, group, NULL);
    quota = tighter(quota, quota_in(folder, is_unified));
  }
  return quota;
}

/* Each line is `number:controllers:group`, and the unified hierarchy lists no controllers. */
static double quota_of_line(const char *line) {
  g_auto(GStrv) fields = g_strsplit(line, ":", 3);
  if (g_strv_length(fields) < 3) return 0;
  g_auto(GStrv) controllers = g_strsplit(fields[1], ",", -1);
  if (*controllers && !g_strv_contains((const char *const *)controllers, "cpu")) return 0;
  return quota_above(fields[2], !*controllers);
}

double quota_of_processors(void) {
  g_autofree char *text = NULL;
  if (!g_file_get_contents("/proc/self/cgroup", &text, NULL, NULL)) return 0;
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  double quota = 0;
  for (char **line = lines; *line; line++) quota = tighter(quota, quota_of_line(*line));
  return quota;
}
