/* Tells the runtime of a load over and over, as the start-up code of each module does once. */
#include <time.h>

extern void __gmon_start__(void) __attribute__((weak));

int main(void) {
  while (clock() < CLOCKS_PER_SEC / 2)
    for (int i = 0; i < 100000; i++) __gmon_start__();
}
