// Allocates under a hail of signals, whose handler is in another library.
#include <csignal>
#include <sys/time.h>

extern "C" void on_signal(int number);

int main() {
  std::signal(SIGALRM, on_signal);
  const itimerval often = {{0, 100}, {0, 100}};
  setitimer(ITIMER_REAL, &often, nullptr);
  for (int i = 0; i < 2000000; i++) {
    int *volatile number = new int(i);
    delete number;
  }
}
