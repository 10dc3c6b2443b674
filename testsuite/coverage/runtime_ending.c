/* Keeps the writing of gcov's counts out of the profile, and from harming the program. */
#include "maprt/thread/thread.h"

#include <signal.h>

/* It runs after the runtime's own destructors, and just before gcov's. */
__attribute__((destructor(101))) static void hide_counts(void) {
  local.busy = true;
  (void)signal(SIGXFSZ, SIG_IGN);
}
