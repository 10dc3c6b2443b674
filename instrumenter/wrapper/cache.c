/* ccache knows an object by the command, the sources and the file that it takes for the compiler.
 * It sees none of our settings, nor the pass, nor the real compiler.
 *
 * So when it has us preprocess, the text gets a last line marker whose file is named after a digest
 * of all those. ccache hashes the name, and since no such file exists, it stores nothing for its
 * direct mode, which would not call us at all. sccache reads the same markers.
 *
 * In depend mode, ccache does not preprocess. There we make no object, upon which it stores nothing
 * and runs the command again by itself. */
#include "instrumenter/wrapper/cache.h"

#include "instrumenter/wrapper/steps/outputs.h"
#include "instrumenter/wrapper/steps/signature.h"
#include "instrumenter/wrapper/system/proc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_ANCESTORS = 4 };

/* The program of the cache that waits for us, perhaps through scripts; or NULL. A wrapper further
 * up has answered it already. */
static char *find_cache(pid_t *process) {
  g_autofree char *self = proc_own_program();
  *process = getppid();
  for (int i = 0; i < MAX_ANCESTORS && *process > 0; i++, *process = proc_parent(*process)) {
    g_autofree char *link = g_strdup_printf("/proc/%d/exe", *process);
    g_autofree char *program = g_file_read_link(link, NULL);
    if (!program || !g_strcmp0(program, self)) break;
    if (g_regex_match_simple("/s?ccache([-.][^/]*)?$", program, G_REGEX_RAW, 0))
      return g_steal_pointer(&program);
  }
  return NULL;
}

static void add_text(GChecksum *digest, const char *text) {
  g_checksum_update(digest, (const guchar *)text, (gssize)strlen(text) + 1);
}

/* By its size and date, as ccache knows a compiler. */
static void add_program(GChecksum *digest, const char *path) {
  struct stat file;
  g_autofree char *real = realpath(path, NULL);
  if (!real || stat(real, &file) != 0) return;
  g_autofree char *stamp = g_strdup_printf("%s %ld %ld.%ld", real, file.st_size,
                                           file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
  add_text(digest, stamp);
}

/* The first of that name may be a link to ccache, which then goes on to a later one. */
static void add_namesakes(GChecksum *digest, const char *program) {
  g_auto(GStrv) folders = g_strsplit(g_getenv("PATH") ? g_getenv("PATH") : "", ":", 0);
  if (strchr(program, '/')) add_program(digest, program);
  for (char **folder = folders; *folder; folder++) {
    g_autofree char *path = g_build_filename(*folder, basename(program), NULL);
    add_program(digest, path);
  }
}

/* The static table holds paths as the maps leave them. */
static void add_folder(GChecksum *digest, const GPtrArray *maps) {
  g_autofree char *folder = g_get_current_dir();
  size_t mapped = 0;
  for (unsigned i = 0; i < maps->len; i++) {
    const char *map = maps->pdata[i];
    size_t length = strcspn(map, "=");
    bool applies = strncmp(folder, map, length) == 0;
    if (applies) mapped = length;
    add_text(digest, applies ? map + length : map);
  }
  add_text(digest, folder + mapped);
}

static void add_circumstances(GChecksum *digest, const struct job *job) {
  g_autofree char *settings = settings_as_text(&job->settings);
  g_autofree char *flags = signature_of(job->command);
  add_text(digest, job->invocation.is_nested ? "plain" : settings);
  add_text(digest, flags);
  add_folder(digest, job->command->prefix_maps);
  add_program(digest, "/proc/self/exe");
  add_program(digest, job->settings.pass);
  add_namesakes(digest, job->invocation.compiler);
}

/* The table has the hash of each of the user's files, which even a comment changes. */
static void add_source(GChecksum *digest, const char *marker, GHashTable *seen) {
  const char *open = strchr(marker, '"'), *close = strrchr(marker, '"');
  if (open == close || strchr(close, '3')) return;
  g_autofree char *quoted = g_strndup(open + 1, close - open - 1);
  char *path = g_strcompress(quoted);
  if (!g_hash_table_add(seen, path) || !g_file_test(path, G_FILE_TEST_IS_REGULAR)) return;
  g_autofree char *text = NULL;
  size_t size = 0;
  if (g_file_get_contents(path, &text, &size, NULL))
    g_checksum_update(digest, (const guchar *)text, (gssize)size + 1);
}

/* COPY may be NULL. */
static void add_sources(GChecksum *digest, FILE *text, FILE *copy) {
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *line = NULL;
  size_t room = 0;
  for (ssize_t size = 0; (size = getline(&line, &room, text)) > 0;) {
    if (copy) (void)fwrite(line, 1, size, copy);
    if (g_str_has_prefix(line, "# ") && g_ascii_isdigit(line[2])) add_source(digest, line, seen);
  }
}

/* Reads TEXT to its end, and writes the marker to OUT after a copy, or after TEXT itself. */
static bool mark(const struct job *job, FILE *text, FILE *out) {
  if (!text) return false;
  g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
  add_circumstances(digest, job);
  add_sources(digest, text, out == text ? NULL : out);
  (void)fprintf(out, "\n# 1 \"/dev/null/parlance-%s\"\n", g_checksum_get_string(digest));
  bool is_written = fflush(out) == 0 && !ferror(out);
  return fclose(text) == 0 && is_written;
}

/* After a failure, the cache runs the real command, whose messages and status count. */
static bool preprocess(const struct job *job) {
  const char *output = job->command->output;
  bool prints = !output || g_str_equal(output, "-");
  GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                      G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_CHILD_INHERITS_STDIN;
  GPid child = 0;
  int printed = -1, status = 0;
  if (!g_spawn_async_with_pipes(NULL, job->invocation.words, NULL, flags, NULL, NULL, &child, NULL,
                                prints ? &printed : NULL, NULL, NULL))
    return false;
  if (prints && !mark(job, fdopen(printed, "r"), stdout)) return false;
  if (waitpid(child, &status, 0) != child || status != 0) return false;
  FILE *text = prints ? NULL : fopen(output, "r+e");
  return prints || mark(job, text, text);
}

/* Settings can also be words of its command. With Parlance as its prefix, it preprocesses without
 * us. */
static bool stores_unmarked(const char *ccache, pid_t process) {
  size_t size = 0;
  g_autofree char *words = proc_read(process, "cmdline", &size), *settings = NULL;
  if (words && memmem(words, size, "depend_mode=true", strlen("depend_mode=true"))) return true;
  char *question[] = {(char *)ccache, "-p", NULL};
  return g_spawn_sync(NULL, question, NULL, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &settings, NULL,
                      NULL, NULL) &&
         g_regex_match_simple(" depend_mode = true| prefix_command = .*parlance", settings,
                              G_REGEX_RAW, 0);
}

bool cache_answer(const struct job *job, int *status) {
  bool compiles = job->unit_count && job->command->makes_code && !job->command->links;
  pid_t process = 0;
  g_autofree char *cache = compiles || job->command->preprocesses ? find_cache(&process) : NULL;
  if (!cache) return false;
  if (!compiles) {
    *status = preprocess(job) ? EXIT_SUCCESS : EXIT_FAILURE;
    return true;
  }
  if (g_str_has_prefix(strrchr(cache, '/'), "/sccache") || !stores_unmarked(cache, process))
    return false;
  outputs_remove(job);
  *status = EXIT_SUCCESS;
  return true;
}
