// Bytes that go to and from files are charged once, to their array and their file.
// expect: instrumented
#include <cstdio>
#include <fcntl.h>
#include <fstream>
#include <unistd.h>
#include <vector>

int main() {
  std::vector<double> streamed(5000), restored(5000);
  static int buffered[300], direct[200];
  // expect: array("streamed") | .io_bytes == 40000 and .exact
  // expect: array("restored").io_bytes == 40000 and answers("io_bytes of state.bin"; 80000)
  std::ofstream("state.bin").write(reinterpret_cast<char *>(streamed.data()), 40000);
  std::ifstream("state.bin").read(reinterpret_cast<char *>(restored.data()), 40000);
  // expect: array("buffered").io_bytes == 1200 and array("direct").io_bytes == 800
  // expect: answers("io_bytes of log.bin"; 2000)
  FILE *log = std::fopen("log.bin", "w");
  for (int i = 0; i < 300; i++) std::fwrite(&buffered[i], sizeof(int), 1, log);
  std::fclose(log);
  return read(open("log.bin", O_RDONLY), direct, sizeof direct) != sizeof direct;
}
