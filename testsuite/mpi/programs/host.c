// Has no MPI, asks whether it has, and runs the `main` of a plugin if it is given one.
#include <dlfcn.h>
#include <stdio.h>

extern int MPI_Init(int *, char ***) __attribute__((weak));

int main(int argc, char **argv) {
  printf("%d %d\n", MPI_Init != NULL, dlsym(NULL, "MPI_Send") != NULL);
  if (argc < 2) return 0;
  int (*run)(int, char **) = (int (*)(int, char **))dlsym(dlopen(argv[1], RTLD_LAZY), "main");
  return run(1, argv);
}
