// Loop counts stay exact however large; a tiny hot function's are estimated, marked and close.
// expect: moves("streamed"; 5e9; 1) and runs("inner"; 5e4; 5e9)
// expect: array("cool") | [.bytes_read, .bytes_written] == [4 * 90000, 0]
// expect: divide_about(array("hot", "warm").bytes_read; [24e6, 12e6]) and all(array("hot", "warm"); marked)
// A loop that may vectorise counts for its small callees, and needs no check.
// expect: moves("served"; 1e7; 1)
// flags: -ftree-vectorize
unsigned char streamed[100000], served[100000];
int cool[64], hot[64], warm[64];

__attribute__((noinline)) int get(const int *v, int i) { return v[i % 64]; }
__attribute__((noinline)) int fetch(const int *v, int i) { return v[i % 64]; }

static int serve(const unsigned char *v, int i) { return v[i]; }

int main(int argc, char **argv) {
  unsigned char sum = 0;
  streamed[argc] = served[argc] = 0;
  for (int step = 0; step < 50000; step++)
    for (int i = 0; i < 100000; i++) sum += streamed[i]; // @inner
  for (int step = 0; step < 100; step++)
    for (int i = 0; i < 100000; i++) sum += serve(served, i);
  for (int i = 0; i < 90000; i++) sum += fetch(cool, i);
  for (int i = 0; i < 9000000; i++) sum += get(i % 3 ? hot : warm, i);
  return sum;
}
