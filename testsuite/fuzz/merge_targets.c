/* Merges the subject's run with its tables, or its segment, replaced by the input. */
#include "testsuite/fuzz/target.h"

#include "format/segment.h"
#include "format/table.h"
#include "nvmodel/binary/dwarf/line_program.h"
#include "nvmodel/binary/dwarf/line_table.h"
#include "nvmodel/binary/elf/elf_file.h"
#include "nvmodel/diagnosis/search.h"
#include "nvmodel/merge/merge.h"
#include "nvmodel/store/sql.h"
#include "viewer/reports/report.h"

#include <string.h>

#define PROFILE "merged.parlance"

static GBytes *tables; /* NULL for the subject's own */
static bool skips_sql;

/* The linker sends the merge's calls to __wrap_NAME. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
__typeof__(elf_file_open) __real_elf_file_open;
__typeof__(elf_file_section) __real_elf_file_section;
__typeof__(sql_open) __real_sql_open;

/* No input gets to open a file of its choice. */
struct elf_file *__wrap_elf_file_open(const char *path, const char **why) {
  g_autofree char *own = subject_path(g_str_has_suffix(path, "/subject") ? "subject" : "absent");
  return __real_elf_file_open(own, why);
}

GBytes *__wrap_elf_file_section(const struct elf_file *file, const char *name) {
  if (tables && !strcmp(name, TABLE_SECTION)) return g_bytes_ref(tables);
  return __real_elf_file_section(file, name);
}

/* The writer works its rows out even after a failure, and SQLite then sees none of them. */
void __wrap_sql_open(struct sql_output *output, const char *path) {
  __real_sql_open(output, path);
  if (skips_sql) output->failure = g_strdup("skipped");
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static bool reads_as_undamaged(void) {
  sqlite3 *profile = open_profile(PROFILE);
  char *error = NULL;
  if (!report_write_summary(nowhere(), profile, &error) || !diagnosis_skim(profile, &error))
    g_error("%s", error);
  sqlite3_stmt *note;
  g_assert(sqlite3_prepare_v2(profile, "SELECT 1 FROM notes WHERE kind = 'damaged'", -1, &note,
                              NULL) == SQLITE_OK);
  bool is_undamaged = sqlite3_step(note) == SQLITE_DONE;
  sqlite3_finalize(note);
  sqlite3_close(profile);
  return is_undamaged;
}

/* Whatever the input, there must be a profile that can be summed up and diagnosed. */
static bool merge(GBytes *segment, bool is_thorough) {
  g_autofree char *error = NULL;
  write_bytes("run" SEGMENT_SUFFIX, segment);
  skips_sql = !is_thorough;
  bool is_written = merge_segments(".", &(struct run_facts){.command = "fuzz"}, PROFILE, &error);
  skips_sql = false;
  if (is_thorough && !is_written) g_error("%s", error);
  return is_thorough && reads_as_undamaged();
}

bool take_segment(GBytes *input, bool is_thorough) { return merge(input, is_thorough); }

bool take_tables(GBytes *input, bool is_thorough) {
  /* A copy is aligned, as a section is. */
  tables = g_bytes_new(g_bytes_get_data(input, NULL), g_bytes_get_size(input));
  g_autofree char *path = subject_path("segments/accept-run");
  g_autoptr(GBytes) segment = read_bytes(path);
  bool is_accepted = merge(segment, is_thorough);
  g_clear_pointer(&tables, g_bytes_unref);
  return is_accepted;
}

bool take_line_program(GBytes *input, G_GNUC_UNUSED bool is_thorough) {
  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct line_row));
  unsigned version = line_program_run(input, 0, rows);
  g_assert_cmpuint(rows->len, <=, g_bytes_get_size(input));
  return version && rows->len;
}
