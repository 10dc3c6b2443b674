/* Goes by what a file holds, since a name or a link can say anything. */
#include "cli/profiles/guard.h"

#include "nvmodel/profile/profile.h"
#include "nvmodel/source/language.h"

#include <elf.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#define PROFILE_SIGNATURE "SQLite format 3\\x00.{52}PRLN"

enum { HEAD_SIZE = 1 << 20 }; /* for the first line of the deepest folded stack */

static bool begins_with(const char *path, const char *signature) {
  gzFile file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? gzopen(path, "rbe") : NULL;
  if (!file) return false;
  g_autofree char *head = g_malloc(HEAD_SIZE);
  int size = gzread(file, head, HEAD_SIZE);
  gzclose(file);
  g_autoptr(GRegex) regex =
      g_regex_new(signature, G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_ANCHORED, 0, NULL);
  return size > 0 && g_regex_match_full(regex, head, size, 0, 0, NULL, NULL);
}

bool guard_is_profile(const char *path) { return begins_with(path, PROFILE_SIGNATURE); }

const char *guard_objection(const char *path, const char *signature) {
  struct stat status;
  if (stat(path, &status)) return NULL;
  if (S_ISBLK(status.st_mode)) return "it is a disk";
  if (!S_ISREG(status.st_mode) || !status.st_size) return NULL;
  g_autofree char *real = realpath(path, NULL);
  if (guard_is_profile(path)) return signature ? "it is a profile" : NULL;
  if (language_of_path(real)) return "it is a source file";
  if (begins_with(path, ELFMAG "|#!")) return "it is a program";
  /* It may be a damaged one. A profile that takes its name keeps it under another. */
  if (real && g_str_has_suffix(real, PROFILE_SUFFIX)) return signature ? "it is a profile" : NULL;
  if (!signature) return "it exists and is not a profile";
  return begins_with(path, signature) ? NULL : "it exists and is no earlier output of this kind";
}
