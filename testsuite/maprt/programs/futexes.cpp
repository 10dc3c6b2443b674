// The main thread waits on a futex in three ways, each time until the other has seen it asleep.
#include <atomic>
#include <fstream>
#include <future>
#include <latch>
#include <string>
#include <thread>

static bool is_main_thread_asleep() {
  std::string status;
  std::getline(std::ifstream("/proc/self/stat"), status);
  return status.find(") S ") != std::string::npos;
}

template <class Wait, class Release> void meet(Wait wait, Release release) {
  std::thread other([&] {
    while (!is_main_thread_asleep()) continue;
    release();
  });
  wait();
  other.join();
}

int main(int, char **arguments) {
  std::promise<void> promise;
  std::latch latch(1);
  std::atomic<int> flag;
  if (*arguments[1] == 'f')
    meet([&] { promise.get_future().wait(); }, [&] { promise.set_value(); });
  if (*arguments[1] == 'l') meet([&] { latch.wait(); }, [&] { latch.count_down(); });
  if (*arguments[1] == 'a') meet([&] { flag.wait(0); }, [&] { flag = 1, flag.notify_one(); });
}
