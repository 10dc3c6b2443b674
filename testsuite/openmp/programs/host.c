/* Loads all plug-ins, and then calls each. The letter before a path says how it is loaded. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

static int mode_of(char letter) {
  switch (letter) {
  case 'l': return RTLD_LAZY;
  case 'g': return RTLD_LAZY | RTLD_GLOBAL;
  case 'd': return RTLD_LAZY | RTLD_DEEPBIND;
  default: return RTLD_NOW;
  }
}

int main(int argc, char **argv) {
  void *plugins[8];
  for (int i = 1; i < argc; i++)
    if (!(plugins[i] = dlopen(argv[i] + 1, mode_of(*argv[i])))) return puts(dlerror());
  for (int i = 1; i < argc; i++) printf("%ld;", ((long (*)(void))dlsym(plugins[i], "count"))());
  return 0;
}
