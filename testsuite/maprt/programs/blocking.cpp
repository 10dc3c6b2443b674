// Known amounts of I/O and waiting, for preload_test.c. Its argument picks what it does.
#include <atomic>
#include <cerrno>
#include <condition_variable>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <dlfcn.h>
#include <fcntl.h>
#include <fstream>
#include <mutex>
#include <semaphore.h>
#include <shared_mutex>
#include <sstream>
#include <sys/uio.h>
#include <thread>
#include <unistd.h>

static char *const block = new char[100000]();

static int use_descriptors() {
  int file = open("first", O_CREAT | O_RDWR, 0600), other = open("second", O_CREAT | O_RDWR, 0600);
  iovec parts[] = {{block, 30}, {block + 50, 0}, {block + 100, 70}};
  errno = EDOM;
  long moved = write(file, block, 1000) + writev(file, parts, 3);
  moved += pread(file, block, 5000, 0);
  dup2(other, file);
  moved += write(file, block, 7);
  close(file);
  return moved != 2207 || errno != EDOM || write(file, block, 1) != -1 || errno != EBADF;
}

static int use_stdio() {
  char text[8];
  FILE *file = fopen("stdio", "w+"), *memory = fmemopen(text, sizeof text, "w");
  dlopen("/no/such/library", RTLD_NOW);
  fputs("none", memory);
  fprintf(file, "%d", 12);
  for (char character : {'3', '4', '5', '\n'}) putc(character, file);
  for (int i = 0; i < 1000; i++) fwrite(block, 10, 1, file);
  rewind(file);
  bool is_read = fgets(text, sizeof text, file) && fread(block, 1, 50000, file) == 10000;
  return fclose(file) || !is_read || !dlerror();
}

static int use_streams() {
  std::ostringstream().write(block, 999);
  std::ifstream(".").read(block, 50000); // throws inside
  {
    std::ofstream out("stream");
    out << "head" << std::endl;
    out.put('x').write(block, 100).write(block, 60000).write(block, 10) << "\ntail" << std::endl;
  }
  std::ifstream in("stream");
  std::string head, rest, tail;
  std::getline(in, head).read(block, 101).read(block, 60000).read(block, 10);
  std::getline(std::getline(in, rest), tail);
  return head != "head" || tail != "tail";
}

static bool is_main_thread_asleep() {
  std::string status;
  std::getline(std::ifstream("/proc/self/stat"), status);
  return status.find(") S ") != std::string::npos;
}

// Long enough for samples.
static void work() {
  timespec start, now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
  do {
    for (volatile int i = 0; i < 100000; i = i + 1) continue;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  } while ((now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec < 40000000);
}

template <class Hold, class Wait, class Release>
void contend(Hold hold, Wait wait, Release release) {
  std::atomic<bool> is_held{false}, is_near{false};
  std::thread holder([&] {
    hold();
    is_held = true;
    while (!is_near || !is_main_thread_asleep()) continue;
    work();
    release();
  });
  while (!is_held) continue;
  is_near = true;
  wait();
  holder.detach();
}

static int use_threads() {
  static std::mutex mutex, idle;
  static std::shared_mutex shared;
  static std::condition_variable condition;
  static sem_t semaphore;
  static pthread_barrier_t barrier;
  sem_init(&semaphore, 0, 0);
  pthread_barrier_init(&barrier, nullptr, 2);
  for (int i = 0; i < 1000; i++) std::lock_guard<std::mutex>{idle};
  contend([] { mutex.lock(); }, [] { mutex.lock(); }, [] { mutex.unlock(); });
  contend([] { shared.lock(); }, [] { shared.lock_shared(); }, [] { shared.unlock(); });
  std::unique_lock<std::mutex> held(mutex, std::adopt_lock);
  contend([] {}, [&] { condition.wait(held); }, [] { condition.notify_one(); });
  contend([] {}, [] { sem_wait(&semaphore); }, [] { sem_post(&semaphore); });
  auto meet = [] { pthread_barrier_wait(&barrier); };
  contend([] {}, meet, meet);
  std::thread(work).join();
  return usleep(1000);
}

static int use_openmp() {
  static long double sum;
  int copied = 0;
#pragma omp parallel num_threads(2) firstprivate(copied)
  {
#pragma omp critical(named)
    work();
#pragma omp single copyprivate(copied)
    {
      copied = 1;
#pragma omp taskloop num_tasks(2)
      for (int i = 0; i < 2; i++) work();
    }
#pragma omp critical
    sum += copied;
#pragma omp single
    work();
  }
  return sum != 2;
}

int main(int, char **arguments) {
  if (!strcmp(arguments[1], "descriptors")) return use_descriptors();
  if (!strcmp(arguments[1], "stdio")) return use_stdio();
  if (!strcmp(arguments[1], "streams")) return use_streams();
  return strcmp(arguments[1], "threads") ? use_openmp() : use_threads();
}
