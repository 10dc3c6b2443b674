// Each thread takes one block of a triangle's rows, so the first ends long before the last.
// expect: .line == at("row") and .thread == 2
#include <atomic>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

constexpr int ROWS = 6000, THREADS = 2;

static void attract(const std::vector<double> &place, std::vector<double> &pull, int me,
                    int steps) {
#ifdef REPAIRED
  const int block = 50;
#else
  const int block = ROWS / THREADS;
#endif
  for (int step = 0; step < steps; step++)
    for (int first = me * block; first < ROWS; first += THREADS * block)
      for (int i = first; i < first + block; i++) {
        double sum = 0;
        for (int j = 0; j < i; j++) sum += 1 / std::sqrt(place[i] - place[j]); // @row
        pull[i] += sum;
      }
}

int main(int argc, char **argv) {
  int steps = 6 * (argc > 1 ? std::atoi(argv[1]) : 1);
  std::vector<double> place(ROWS), pull(ROWS);
  for (int i = 0; i < ROWS; i++) place[i] = i;
  std::vector<std::thread> team;
  std::atomic<int> started{0}; // A profile numbers threads in the order in which they start.
  for (int me = 0; me < THREADS; me++) {
    team.emplace_back([&, me] { started++, attract(place, pull, me, steps); });
    while (started <= me) std::this_thread::yield();
  }
  for (std::thread &member : team) member.join();
  std::printf("%.3f\n", pull[ROWS - 1]);
}
