/* Puts the runtime into a command's environment. */
#include "cli/launch/preload.h"

#include "cli/usage/message.h"
#include "format/auditing.h"
#include "format/settings.h"
#include "instrumenter/wrapper/system/proc.h"

#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define RUNTIME_NAME "libmaprt.so"

/* The loader splits LD_PRELOAD at the first two and expands the third, and has no escape. */
#define LOADER_SPECIALS " :$"

char *preload_runtime_path(void) {
  g_autofree char *self = proc_own_program();
  return self ? g_canonicalize_filename("../../lib/parlance/" RUNTIME_NAME, self) : NULL;
}

char *preload_find_runtime(void) {
  char *runtime = preload_runtime_path();
  if (!runtime) die(STATUS_FAILED, "cannot find my own folder; mount /proc");
  if (access(runtime, R_OK))
    die(STATUS_FAILED, "cannot read the runtime '%s': %s; build or install Parlance again", runtime,
        strerror(errno));
  return runtime;
}

/* Only glibc's loader fills in the platform, and it finds a library that suits it there. */
static char *library_in(const char *folder, const char *own_folder) {
  g_autofree char *platform = g_build_filename(own_folder, "x86_64", RUNTIME_NAME, NULL);
  return g_build_filename(folder, access(platform, R_OK) ? "" : "${PLATFORM}", RUNTIME_NAME, NULL);
}

int preload_open(struct preload *preload, const char *runtime, const char *parent) {
  g_autofree char *folder = g_path_get_dirname(runtime);
  *preload = (struct preload){NULL};
  if (!strpbrk(runtime, LOADER_SPECIALS)) {
    preload->library = library_in(folder, folder);
    return 0;
  }
  if (strpbrk(parent, LOADER_SPECIALS)) parent = "/tmp";
  g_autofree char *link_folder = g_build_filename(parent, "parlance-XXXXXX", NULL);
  if (!mkdtemp(link_folder)) return errno;
  preload->link = g_build_filename(link_folder, "lib", NULL);
  preload->library = library_in(preload->link, folder);
  return symlink(folder, preload->link) ? errno : 0;
}

static char **prepend(char **environment, const char *variable, const char *item) {
  const char *old = g_environ_getenv(environment, variable);
  g_autofree char *value = old && *old ? g_strconcat(item, ":", old, NULL) : g_strdup(item);
  return g_environ_setenv(environment, variable, value, TRUE);
}

char **preload_environment(const struct preload *preload, const char *segment_folder) {
  /* Ahead of the user's libraries, so that the runtime sees the calls of a preloaded allocator. */
  char **environment = prepend(g_get_environ(), "LD_PRELOAD", preload->library);
  /* gcc's AddressSanitizer refuses to start if a library comes before it. */
  environment = prepend(environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
  if (auditing_needs_room(getenv(AUDIT_VARIABLE), getenv(TUNABLES_VARIABLE)))
    environment = prepend(environment, TUNABLES_VARIABLE, ROOM_SETTING);
  return g_environ_setenv(environment, SEGMENT_FOLDER_VARIABLE, segment_folder, TRUE);
}

void preload_close(struct preload *preload) {
  if (preload->link) {
    g_autofree char *link_folder = g_path_get_dirname(preload->link);
    unlink(preload->link);
    rmdir(link_folder);
  }
  g_free(preload->library);
  g_free(preload->link);
}
