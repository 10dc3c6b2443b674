// A stream's own buffer does not hide how the program goes through its file.
#include <fstream>

char piece[1 << 14];

int main() {
  for (const char *name : {"stream.sequential", "stream.strided"}) {
    std::ofstream out(name);
    for (int i = 0; i < 128; i++) out.write(piece, sizeof piece);
  }
  std::ifstream whole("stream.sequential"), parts("stream.strided");
  while (whole.read(piece, 100) && whole.tellg() > 0) continue;
  for (int i = 0; i < 32; i++) parts.seekg(i * 4 * sizeof piece).read(piece, sizeof piece);
}
