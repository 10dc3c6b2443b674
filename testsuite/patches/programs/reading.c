// Loops that read a file, for `prefetch`.
#include <stdio.h>
#include <unistd.h>

static long by_descriptor(int file, const int *files) {
  long sum = 0;
  char byte = 0;
  for (long i = 0; i < 4; i++) sum += pread(file, &byte, 1, 3 - i) * byte; // offers: prefetch @ LINE => posix_fadvise(file, ahead
  for (long i = 0; i < 2; i++) sum += pread(files[i], &byte, 1, i) * byte; // refuses: prefetch @ LINE => one file that a variable holds
  for (int own = file; own == file; own++) sum += pread(own, &byte, 1, 0); // refuses: prefetch @ LINE => one file that a variable holds
  for (long i = 0; i < 2; i++) sum += i; // refuses: prefetch @ LINE => one file that a variable holds
  return sum;
}

static long by_stream(FILE *stream, int count) {
  long sum = 0;
  char byte = 0;
  for (int i = 0; i < count; i++) sum += fread(&byte, 1, 1, stream) * byte; // offers: prefetch @ LINE => if (stream && fstat(fileno(stream)
  return sum;
}

int main(void) {
  FILE *stream = tmpfile();
  fputs("abcd", stream);
  rewind(stream);
  int file = fileno(stream);
  printf("%ld %ld\n", by_descriptor(file, (int[]){file, file}), by_stream(stream, 4) + by_stream(NULL, 0));
  return 0;
}
