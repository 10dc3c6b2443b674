/* A library to preload, which makes a core's own cache 12345 bytes. */
#include <unistd.h>

long __sysconf(int name);

long sysconf(int name) { return name == _SC_LEVEL2_CACHE_SIZE ? 12345 : __sysconf(name); }
