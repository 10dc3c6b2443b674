/* Reads sources for the profile to keep. A binary can name any path, and profiles get passed on, so
 * only what looks like a source is read. */
#include "nvmodel/plain/source_text.h"

#include <string.h>
#include <sys/stat.h>

enum { LARGEST_SOURCE = 16 << 20 };

enum language language_of_path(const char *path) {
  static const char *const c[] = {"c",   "h",   "cc",  "cpp", "cxx", "c++", "cp",  "hh", "hpp",
                                  "hxx", "h++", "inc", "inl", "ipp", "tcc", "tpp", NULL};
  static const char *const free_form[] = {"f90", "f95", "f03", "f08", "f18", NULL};
  static const char *const fixed_form[] = {"f", "for", "ftn", "f77", "fpp", NULL};
  const char *dot = path ? strrchr(path, '.') : NULL;
  g_autofree char *suffix = g_ascii_strdown(dot ? dot + 1 : "", -1);
  if (g_strv_contains(free_form, suffix)) return LANGUAGE_FORTRAN;
  if (g_strv_contains(fixed_form, suffix)) return LANGUAGE_FIXED_FORTRAN;
  return g_strv_contains(c, suffix) ? LANGUAGE_C : LANGUAGE_NONE;
}

char *source_text_read(const char *path) {
  struct stat status;
  char *text = NULL;
  if (language_of_path(path) && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
      status.st_size <= LARGEST_SOURCE)
    g_file_get_contents(path, &text, NULL, NULL);
  return text;
}

bool source_is_newer(const char *path, const struct elf_file *binary) {
  struct stat source, built;
  if (stat(path, &source) || fstat(binary->fd, &built)) return false;
  return source.st_mtim.tv_sec != built.st_mtim.tv_sec
             ? source.st_mtim.tv_sec > built.st_mtim.tv_sec
             : source.st_mtim.tv_nsec > built.st_mtim.tv_nsec;
}

struct source_file *source_of_plain_code(struct model *model, const struct module *module,
                                         const char *path) {
  struct source_file *file = nouns_file(model->nouns, path, 0);
  if (file->text) return file;
  file->text = source_text_read(path);
  if (file->text && source_is_newer(path, module->file))
    notes_add(model->notes, NOTE_NO_LINES,
              "%s is newer than %s, so its lines may have moved; build again.", path,
              file_name(module->path));
  return file;
}
