// A library reaches the arrays that are stored in its record. The others stay exact.
// flags: -Wl,--no-as-needed -lz
// expect: array("in") | [.bytes_read, .bytes_written, .exact] == [null, 4096, false]
// expect: array("out") | [.bytes_read, .bytes_written, .exact] == [null, null, false]
// expect: moves("job.other"; 0; 4096) and moves("table"; 0; 400)
// expect: answers("bytes_read of in"; null) and (answer("bytes_written").exact | not)
#include <stdlib.h>
#include <zlib.h>

int table[100];
struct { unsigned char *other; } job;

int main(void) {
  unsigned char *in = malloc(4096);
  unsigned char *out = malloc(8192);
  job.other = malloc(4096);
  for (int i = 0; i < 4096; i++) in[i] = job.other[i] = i;
  for (int i = 0; i < 100; i++) table[i] = i;
  z_stream z = {0};
  deflateInit(&z, 6);
  z.next_in = in, z.avail_in = 4096, z.next_out = out, z.avail_out = 8192;
  deflate(&z, Z_FINISH);
  return deflateEnd(&z);
}
