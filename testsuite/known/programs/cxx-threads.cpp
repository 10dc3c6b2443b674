// Threads of the program's own count like a team's, also on another thread's stack.
// expect: instrumented and (.threads | length) == 4
// expect: moves("heap"; 0; 4 * 300; 4 * 300) and moves("lent"; 0; 4 * 30)
// expect: moves("own"; 4 * 3; 4 * 3 * 20) and runs("fill"; 9; 390)
#include <thread>
#include <vector>

static void fill(int *v, int n) {
  for (int i = 0; i < n; i++) v[i] = i; // @fill
}

int main() {
  std::vector<int> heap(300);
  int lent[30];
  std::vector<std::thread> workers;
  for (int t = 0; t < 3; t++)
    workers.emplace_back([&, t] {
      int own[20];
      fill(own, 20);
      fill(&heap[100 * t], 100);
      fill(lent + 10 * t, own[10]);
    });
  for (auto &worker : workers) worker.join();
}
