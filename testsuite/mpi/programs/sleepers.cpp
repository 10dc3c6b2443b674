// Three sleeping threads of the program's own, beside those of pool.c.
#include <pthread.h>
#include <thread>
#include <unistd.h>

extern "C" void pool_start(int *values);
extern "C" void pool_call(void (*routine)());

static int values[1 << 22];

static void nap() {
  for (;;) sleep(100);
}

int main() {
  pthread_t thread;
  pthread_create(&thread, nullptr, [](void *) -> void * { return nap(), nullptr; }, nullptr);
  std::thread(pause).detach();
  pool_call(nap);
  pool_start(values);
  while (!*(volatile int *)values) usleep(1000);
  usleep(300000);
}
