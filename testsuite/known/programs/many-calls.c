// Loop counts stay exact however large; a tiny hot function's may be estimated, if marked and close.
// expect: moves("streamed"; 5e9; 1) and runs("inner"; 5e4; 5e9)
// expect: array("cool") | [.bytes_read, .bytes_written] == [4 * 900000, 0]
// expect: array("hot") | .bytes_read == 24e6 or (.exact == false and (.bytes_read / 24e6 - 1 | fabs) < 0.1)
// expect: array("warm") | .bytes_read == 12e6 or (.exact == false and (.bytes_read / 12e6 - 1 | fabs) < 0.1)
// flags: -ftree-vectorize
unsigned char streamed[100000];
int cool[64], hot[64], warm[64];

__attribute__((noinline)) int get(const int *v, int i) { return v[i % 64]; }
__attribute__((noinline)) int fetch(const int *v, int i) { return v[i % 64]; }

int main(int argc, char **argv) {
  unsigned char sum = 0;
  streamed[argc] = 0;
  for (int step = 0; step < 50000; step++)
    for (int i = 0; i < 100000; i++) sum += streamed[i]; // @inner
  for (int i = 0; i < 900000; i++) sum += fetch(cool, i);
  for (int i = 0; i < 9000000; i++) sum += get(i % 3 ? hot : warm, i);
  return sum;
}
