/* Each line of the file is a share, a line number and a function's name, with spaces between. */
#include "nvmodel/model/count_scales.h"

static const double least_share = 1e-7;

static char *key_of(const char *function, unsigned line) {
  return g_strdelimit(g_strdup_printf("%u %s", line, function), "\n", ' ');
}

void count_scales_describe(GString *text, const char *function, unsigned line, double share) {
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  g_autofree char *key = key_of(function, line);
  g_string_append_printf(text, "%s %s\n", g_ascii_dtostr(number, sizeof number, share), key);
}

GHashTable *count_scales_read(const char *segment_folder) {
  g_autofree char *path = g_build_filename(segment_folder, COUNT_SCALES_FILE, NULL), *text = NULL;
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, NULL, NULL))
    return NULL;
  GHashTable *scales = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
  for (char **line = lines, *key; *line; line++) {
    double share = g_ascii_strtod(*line, &key);
    if (*key == ' ' && share >= least_share && share <= 1)
      g_hash_table_insert(scales, g_strdup(key + 1), g_memdup2(&share, sizeof share));
  }
  return scales;
}

static const double *look_up(GHashTable *scales, const char *function, unsigned line) {
  g_autofree char *key = key_of(function, line);
  return g_hash_table_lookup(scales, key);
}

/* A callee that has no share of its own was counted by its caller's loop. */
static double share_under(GHashTable *scales, const struct sas *sas) {
  const double *share = NULL;
  for (; sas && !share; sas = sas->parent) {
    if (!sas->function) continue;
    share = look_up(scales, sas->function->name, sas->scope->line);
    if (!share) share = look_up(scales, sas->function->name, 0);
  }
  if (!share) share = look_up(scales, "", 0);
  return share ? *share : 1;
}

/* A loop reports all its counts when it ends, so the first report reaches back before the focus, by
 * half a pass on average. A single one is most likely of a loop that ran just once. */
double count_scales_find(GHashTable *scales, const struct sas *sas, uint64_t reports) {
  if (reports == 1) return 1;
  double reach = reports ? (double)reports / ((double)reports - 0.5) : 1;
  return 1 / MIN(1, share_under(scales, sas) * reach);
}
