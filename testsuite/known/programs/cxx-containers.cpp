// The standard containers, by subscript, iterator and range.
// flags: -std=c++20
// also: -O0
// expect: instrumented
#include <array>
#include <memory>
#include <span>
#include <string>
#include <valarray>
#include <vector>

static void fill(std::span<int> part) {
  for (std::size_t i = 0; i < part.size(); i++) part[i] = 1;
}

static std::vector<int> make(int n) {
  std::vector<int> made(n);
  return made;
}

std::array<int, 30> lookup;
std::vector<int> global(20);

int main() {
  long sum = 0;
  // expect: moves("indexed"; 400; 400; 400) and size("indexed"; 400) and kept("indexed"; "indexed")
  std::vector<int> indexed(100); // @indexed
  for (int i = 0; i < 100; i++) indexed[i] += i;
  // expect: moves("checked"; 400 + 8; 0; 400)
  std::vector<int> checked(100);
  for (int i = 0; i < 100; i++) sum += checked.at(i);
  sum += checked.front() + checked.back();
  // expect: moves("walked"; 800; 400; 400) and runs("range"; 1; 100)
  std::vector<int> walked(100);
  for (auto it = walked.begin(); it != walked.end(); ++it) *it = 1;
  for (auto it = walked.rbegin(); it != walked.rend(); ++it) sum += *it;
  for (const auto &value : walked) sum += value; // @range
  // expect: moves("raw"; 0; 400; 400)
  std::vector<int> raw(100);
  int *data = raw.data();
  for (int i = 0; i < 100; i++) data[i] = i;
  // expect: moves("viewed"; 0; 160; 400)
  std::vector<int> viewed(100);
  fill(std::span(viewed).subspan(10, 40));
  // expect: moves("fixed"; 200; 200) and size("fixed"; 200) and moves("lookup"; 120; 0)
  std::array<int, 50> fixed;
  fill(fixed);
  for (int value : fixed) sum += value;
  for (int i = 0; i < 30; i++) sum += lookup[i];
  // expect: moves("values"; 0; 800; 800)
  std::valarray<double> values(100);
  for (int i = 0; i < 100; i++) values[i] = i;
  // expect: moves("owned"; 0; 200; 400) and moves("plain"; 0; 400) and moves("held"; 0; 40)
  auto owned = std::make_unique<int[]>(100);
  int *plain = new int[100];
  std::shared_ptr<int[]> held(new int[10]);
  for (int i = 0; i < 50; i++) owned[i] = i;
  for (int i = 0; i < 100; i++) plain[i] = i;
  for (int i = 0; i < 10; i++) held[i] = i;
  delete[] plain;
  // expect: moves("returned"; 120; 0; 120) and moves("global"; 80; 0; 80)
  auto returned = make(30);
  for (int value : returned) sum += value;
  for (int value : global) sum += value;
  // expect: array("table[]") | .bytes_read == 4 * 60 and .size_bytes >= 4 * 60
  std::vector<std::vector<int>> table(6);
  for (auto &row : table) row.resize(10);
  for (int i = 0; i < 6; i++)
    for (int j = 0; j < 10; j++) sum += table[i][j];
  // expect: array("text").bytes_read == 100
  std::string text(100, 'x');
  for (char c : text) sum += c;
  // expect: moves("now"; 800; 400; 400) and moves("then"; 400; 800; 400)
  std::vector<int> now(100), then(100);
  for (int step = 0; step < 3; step++) {
    for (int i = 0; i < 100; i++) then[i] = now[i];
    std::swap(now, then);
  }
  return sum < 0;
}
