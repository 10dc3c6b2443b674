/* One probe that runs five million times, and whose cost is most of the program's. */
static long table[16];

__attribute__((noinline)) static long entry(int index) { return table[index]; }

long (*volatile look_up)(int) = entry;

int main(int count, char **arguments) {
  (void)arguments;
  long sum = 0;
  table[count] = 0;
  for (int i = 0; i < 5000000; i++) sum += look_up(i % 16);
  return (int)sum;
}
