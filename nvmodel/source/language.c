/* Tells a language by the ending of a name. */
#include "nvmodel/source/language.h"

#include <glib.h>
#include <string.h>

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
