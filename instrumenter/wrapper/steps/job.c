/* Runs one step of a job, and puts its failure into words. */
#include "instrumenter/wrapper/steps/job.h"

#include "format/reason.h"
#include "instrumenter/wrapper/invocation/response.h"
#include "instrumenter/wrapper/system/scratch.h"

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

enum { MAX_LINE_BYTES = 100000, MAX_REASON_BYTES = 300 };

void unit_leave_alone(struct unit *unit, const char *format, ...) {
  if (unit->reason) return;
  va_list values;
  va_start(values, format);
  unit->reason = g_strdup_vprintf(format, values);
  va_end(values);
}

GStrvBuilder *job_begin_line(const struct job *job) {
  GStrvBuilder *line = g_strv_builder_new();
  g_strv_builder_add_many(line, job->invocation.compiler, "-w", NULL);
  return line;
}

void job_add_input(GStrvBuilder *line, const char *path, const char *language) {
  if (language)
    g_strv_builder_add_many(line, "-x", language, path, "-x", "none", NULL);
  else
    g_strv_builder_add(line, path);
}

/* The user's response file may have been there because the line is too long for the kernel. */
static void shorten(const struct job *job, char **words) {
  g_autofree char *text = response_text(words + 1);
  if (strlen(text) < MAX_LINE_BYTES || strcmp(words[0], job->invocation.compiler) != 0) return;
  g_autofree char *word = g_strconcat("@", job->folder, "/arguments", NULL);
  if (!scratch_write(word + 1, text, strlen(text))) return;
  for (char **at = words + 1; *at; at++) g_clear_pointer(at, g_free);
  words[1] = g_steal_pointer(&word);
}

/* For whoever reads the folder that PARLANCE_KEEP leaves. */
static void note_line(const struct job *job, char **words) {
  g_autofree char *path = g_build_filename(job->folder, "commands", NULL);
  FILE *file = fopen(path, "ae");
  if (!file) return;
  for (; *words; words++) {
    g_autofree char *quoted = g_shell_quote(*words);
    (void)fprintf(file, "%s%c", quoted, words[1] ? ' ' : '\n');
  }
  (void)fclose(file);
}

/* A compiler's first error, or the pass's first line. It goes into the object, which must not
 * quote the source, nor depend on the name of the temporary folder. */
static char *telling_line(const struct job *job, const char *log, bool is_compiler) {
  g_autofree char *text = NULL;
  if (!log || !g_file_get_contents(log, &text, NULL, NULL) || !*text) return NULL;
  const char *start = is_compiler ? strstr(text, "undefined reference") : NULL;
  if (!start && is_compiler) start = strstr(text, "rror: ");
  if (!start) start = text;
  while (start > text && start[-1] != '\n') start--;
  GString *line = g_string_new_len(start, (gssize)strcspn(start, "\n"));
  const char *message = is_compiler ? strstr(line->str, "rror: ") : NULL;
  if (message) message += strlen("rror: ");
  if (message) g_string_truncate(line, message - line->str + reason_length(message));
  g_string_replace(line, job->folder, "TMP", 0);
  g_string_truncate(line, MAX_REASON_BYTES);
  return g_string_free(line, FALSE);
}

char *job_run(const struct job *job, GStrvBuilder *line, struct step step) {
  g_auto(GStrv) words = g_strv_builder_end(line);
  if (job->settings.keep_folder) note_line(job, words);
  shorten(job, words);
  step.words = words;
  step.input = job->saved_stdin;
  step.temporary_folder = job->folder;
  int status = process_run_step(&step);
  if (status == 0) return NULL;
  g_autofree char *name = g_path_get_basename(words[0]);
  if (status == STEP_TIMED_OUT)
    return g_strdup_printf("%s ran out of time; raise PARLANCE_TIME_LIMIT", name);
  if (status == STEP_NOT_RUN) return g_strdup_printf("%s could not be started", name);
  if (WIFSIGNALED(status)) return g_strdup_printf("%s died of signal %d", name, WTERMSIG(status));
  char *said = telling_line(job, step.errors, strcmp(words[0], job->settings.pass) != 0);
  return said ? said : g_strdup_printf("%s ended with status %d", name, WEXITSTATUS(status));
}
