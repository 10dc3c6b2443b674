/* Loads all plug-ins, and then calls each. The letter before a path says how it is loaded.
 * One with `u` is called at once, and unloaded. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

static int mode_of(char letter) {
  switch (letter) {
  case 'l': return RTLD_LAZY;
  case 'g': return RTLD_LAZY | RTLD_GLOBAL;
  case 'd': return RTLD_LAZY | RTLD_DEEPBIND;
  default: return RTLD_NOW;
  }
}

static void call(void *plugin) { printf("%ld;", ((long (*)(void))dlsym(plugin, "count"))()); }

int main(int argc, char **argv) {
  void *plugins[8];
  alarm(60);
  for (int i = 1; i < argc; i++) {
    if (!(plugins[i] = dlopen(argv[i] + 1, mode_of(*argv[i])))) return puts(dlerror());
    if (*argv[i] == 'u') call(plugins[i]), dlclose(plugins[i]);
  }
  for (int i = 1; i < argc; i++)
    if (*argv[i] != 'u') call(plugins[i]);
  return 0;
}
