/* Reads only what may well be a source. */
#include "nvmodel/source/text.h"

#include "nvmodel/source/language.h"

#include <glib.h>
#include <sys/stat.h>

enum { LARGEST_SOURCE = 64 << 20 };

char *source_read(const char *path, size_t *size) {
  struct stat status;
  char *text = NULL;
  /* The files of /proc claim to be empty, and some of them never end. */
  if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0 &&
      status.st_size <= LARGEST_SOURCE)
    g_file_get_contents(path, &text, size, NULL);
  return text;
}

char *source_text_read(const char *path) {
  return language_of_path(path) ? source_read(path, NULL) : NULL;
}
