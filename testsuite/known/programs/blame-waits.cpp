// Each wait lasts through long work on one array and a short last step on another.
// expect: array("signalled").wait_seconds > array("signalled_last").wait_seconds
// expect: array("polled").wait_seconds > array("polled_last").wait_seconds
// expect: array("held").wait_seconds > array("held_last").wait_seconds
// expect: array("met").wait_seconds > array("met_last").wait_seconds
// expect: array("tasked").wait_seconds > array("tasked_last").wait_seconds
// expect: conserved
// The one who waits for a waiter has the same cause, and a sleep is no array's.
// expect: array("chained").wait_seconds > 1.3 * (array("chained") | .seconds - .wait_seconds)
// expect: array("after_sleep").wait_seconds < 0.5 * ask("wait_seconds while sleeper")
// flags: -std=c++17
#include <atomic>
#include <cmath>
#include <condition_variable>
#include <mutex>
#include <omp.h>
#include <semaphore.h>
#include <thread>

enum { N = 10000 };
double signalled[N], signalled_last[N], polled[N], polled_last[N], held[N], held_last[N];
double met[N], met_last[N], tasked[N], tasked_last[N], chained[N], after_sleep[N];

static double own_seconds() {
  timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

__attribute__((noinline)) static void work_on(double *array, double seconds) {
  for (double end = own_seconds() + seconds; own_seconds() < end;)
    for (int i = 1; i < N; i++) array[i] = std::sqrt(array[i - 1] + i);
}

// On a busy machine one late sample can give 0.2 s to the last step, which the rest must outweigh.
static void work(double *most, double *last) {
  work_on(most, 0.5);
  work_on(last, 0.01);
}

static void signal_to(std::chrono::milliseconds patience, double *most, double *last) {
  std::mutex mutex;
  std::condition_variable condition;
  bool is_done = false;
  std::thread waiter([&] {
    std::unique_lock<std::mutex> lock(mutex);
    while (!is_done) condition.wait_for(lock, patience);
  });
  work(most, last);
  {
    std::lock_guard<std::mutex> lock(mutex);
    is_done = true;
    condition.notify_one();
  }
  waiter.join();
}

static void hold() {
  std::mutex mutex;
  mutex.lock();
  std::thread waiter([&] { std::lock_guard<std::mutex> lock(mutex); });
  work(held, held_last);
  mutex.unlock();
  waiter.join();
}

__attribute__((noinline)) static void chain() {
  sem_t done;
  sem_init(&done, 0, 0);
  std::thread middle([&] { sem_wait(&done); });
  std::thread worker([&] {
    work_on(chained, 0.1);
    sem_post(&done);
  });
  middle.join();
  worker.join();
}

__attribute__((noinline)) static void sleeper() {
  std::thread([] {
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    work_on(after_sleep, 0.01);
  }).join();
}

static void team() {
  std::atomic<bool> has_begun{false};
#pragma omp parallel num_threads(2)
  {
    if (omp_get_thread_num()) work(met, met_last);
#pragma omp barrier
#pragma omp master
    {
#pragma omp task shared(has_begun)
      {
        has_begun = true;
        work(tasked, tasked_last);
      }
      while (!has_begun) continue;
#pragma omp taskwait
    }
  }
}

int main() {
  signal_to(std::chrono::hours(1), signalled, signalled_last);
  signal_to(std::chrono::milliseconds(30), polled, polled_last);
  hold();
  chain();
  sleeper();
  team();
}
