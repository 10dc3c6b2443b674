/* Reads /proc/PID/maps. */
#include "attach/target/mappings.h"

#include "attach/target/memory.h"
#include "instrumenter/wrapper/system/proc.h"
#include "nvmodel/containers/by_address.h"

#include <string.h>

#define DELETED " (deleted)"

static GArray *mappings;
static char *text;

/* A line has a range, permissions, an offset, a device, an inode and a path. */
static struct mapping read_line(char *line) {
  struct mapping mapping = {.begin = g_ascii_strtoull(line, &line, 16)};
  mapping.end = g_ascii_strtoull(line + 1, &line, 16);
  mapping.is_code = line[3] == 'x';
  mapping.offset = g_ascii_strtoull(line + sizeof "rwxp", &line, 16);
  g_ascii_strtoull(strchr(line + 1, ' '), &line, 10);
  mapping.path = line + strspn(line, " ");
  if (g_str_has_suffix(mapping.path, DELETED))
    mapping.path[strlen(mapping.path) - strlen(DELETED)] = '\0';
  return mapping;
}

const GArray *mappings_read(void) {
  if (!mappings) mappings = g_array_new(FALSE, FALSE, sizeof(struct mapping));
  g_array_set_size(mappings, 0);
  g_free(text);
  text = proc_read(target_pid, "maps", NULL);
  for (char *line = text, *end; line && (end = strchr(line, '\n')); line = end + 1) {
    *end = '\0';
    struct mapping mapping = read_line(line);
    g_array_append_val(mappings, mapping);
  }
  return mappings;
}

const struct mapping *mapping_at(uint64_t address) {
  size_t count = count_at_or_below(mappings, address);
  const struct mapping *mapping =
      count ? &g_array_index(mappings, struct mapping, count - 1) : NULL;
  return mapping && address < mapping->end ? mapping : NULL;
}
