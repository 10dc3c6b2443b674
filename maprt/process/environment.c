/* What a child's environment lacks is added at its end, after a marker. The loader takes the last
 * LD_PRELOAD, and the child's runtime cuts the list off at the marker. */
#include "maprt/process/environment.h"

#include "format/auditing.h"
#include "format/settings.h"
#include "maprt/elf/dynamic.h"

#include <limits.h>
#include <string.h>

#define MARKER "PARLANCE_ADDED="
#define PRELOAD "LD_PRELOAD="
#define TUNABLES TUNABLES_VARIABLE "="
#define RUNTIME_NAME "libmaprt.so"
#define SEPARATORS ": "

/* Beside the settings come a marker, three variables and the list's end. */
enum { MOST_SETTINGS = 32, MOST_ADDED = MOST_SETTINGS + 5 };

/* Copies, since a program may write its title over the originals. */
static char texts[4 * PATH_MAX], *texts_end = texts;
static char *settings[MOST_SETTINGS];
static size_t setting_count;
static const char *own_item; /* of LD_PRELOAD; null if children are left alone */
static const char *own_file;
static bool is_withheld;

static char *keep(const char *text, size_t length) {
  if (length >= (size_t)(texts + sizeof texts - texts_end)) return NULL;
  char *copy = memcpy(texts_end, text, length);
  texts_end += length + 1;
  return copy;
}

static size_t count_of(char *const *variables) {
  size_t count = 0;
  while (variables && variables[count]) count++;
  return count;
}

static const char *last_value(char *const *variables, const char *start) {
  for (size_t i = count_of(variables); i-- > 0;)
    if (text_after(variables[i], start)) return variables[i] + strlen(start);
  return NULL;
}

/* Where the runtime's path begins in a list of libraries, or null. */
static const char *find_item(const char *list) {
  const char *item = list ? strstr(list, RUNTIME_NAME) : NULL;
  while (item && item > list && !strchr(SEPARATORS, item[-1])) item--;
  return item;
}

void environment_begin(void) {
  static bool is_done;
  if (is_done || !environ) return;
  is_done = true;
  const char *item = find_item(last_value(environ, PRELOAD));
  struct dynamic own;
  if (item && last_value(environ, SEGMENT_FOLDER_VARIABLE "=") &&
      dynamic_read_holder(&own, texts) && *own.info.dlpi_name == '/') {
    own_file = own.info.dlpi_name;
    own_item = keep(item, strcspn(item, SEPARATORS));
  }
  bool is_added = false;
  for (char **at = environ; *at; at++) {
    is_added |= text_after(*at, MARKER) != NULL;
    if (text_after(*at, "PARLANCE_") && !text_after(*at, MARKER) && setting_count < MOST_SETTINGS &&
        (settings[setting_count] = keep(*at, strlen(*at))))
      setting_count++;
    if (is_added) *at = NULL;
  }
}

void environment_withhold(void) { is_withheld = true; }

/* It cannot after `chroot`, or as another user, and then the loader would complain. */
static bool can_read_runtime(void) {
  return !is_withheld && system_call(SYS_faccessat, AT_FDCWD, (long)own_file, R_OK, 0) == 0;
}

static bool needs_room(char *const *given) {
  return auditing_needs_room(last_value(given, AUDIT_VARIABLE "="), last_value(given, TUNABLES));
}

static size_t length_of(const char *text) { return text ? strlen(text) : 0; }

size_t environment_room(struct executable child, char *const *given) {
  if (!own_item) return 0;
  const char *preload = last_value(given, PRELOAD), *item = find_item(preload);
  bool is_whole = item && last_value(given, SEGMENT_FOLDER_VARIABLE "=") && !needs_room(given);
  bool changes = can_read_runtime() ? !is_whole && executable_preloads(child)
                                    : item && text_after(item, own_item);
  if (!changes) return 0;
  size_t text = sizeof PRELOAD + strlen(own_item) + 1 + length_of(preload) +
                sizeof TUNABLES ROOM_SETTING + 1 + length_of(last_value(given, TUNABLES));
  return count_of(given) + MOST_ADDED + text / sizeof *given + 1;
}

char **environment_change(char **room, char *const *given) {
  const char *preload = last_value(given, PRELOAD), *item = find_item(preload);
  size_t count = count_of(given);
  char **next = room, *text = (char *)(room + count + MOST_ADDED);
  bool adds = can_read_runtime();
  for (size_t i = 0; i < count; i++)
    if (adds || !text_after(given[i], PRELOAD)) *next++ = given[i];
  /* It comes before the marker, and so stays for the children of `system` and `popen`. */
  if (adds && needs_room(given)) {
    const char *tunables = last_value(given, TUNABLES);
    *next++ = text;
    text = stpcpy(text, TUNABLES ROOM_SETTING);
    if (tunables) text = stpcpy(stpcpy(text, ":"), tunables);
    text++;
  }
  char *end = stpcpy(text, PRELOAD);
  if (adds) {
    *next++ = MARKER;
    *next++ = "ASAN_OPTIONS=verify_asan_link_order=0";
    next = mempcpy((void *)next, (void *)settings, setting_count * sizeof *settings);
    if (!item) end = stpcpy(stpcpy(end, own_item), preload ? ":" : "");
    if (preload) stpcpy(end, preload);
    *next++ = text;
  } else if (item) {
    const char *rest = item + strcspn(item, SEPARATORS);
    stpcpy(mempcpy(end, preload, (size_t)(item - preload)), rest + strspn(rest, SEPARATORS));
    if (*end) *next++ = text;
  }
  *next = NULL;
  return room;
}
