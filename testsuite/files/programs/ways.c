// Goes through each file in the way that its name says, 64 pieces of 512 bytes.
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PIECE = 512, PIECES = 64, SIZE = 4 * PIECE * PIECES };
char piece[SIZE];
long sum;

static int made(const char *name) {
  int file = open(name, O_RDWR | O_CREAT, 0600);
  return ftruncate(file, SIZE) ? -1 : file;
}

static long scattered(long i) { return (i * i + i) / 2 % PIECES * 2 * PIECE; }

static int shared;

static void *read_half(void *half) {
  char own[PIECE];
  for (long i = 0; i < PIECES / 2; i++) pread(shared, own, PIECE, (long)half * SIZE / 2 + i * PIECE);
  return NULL;
}

int main(void) {
  int file = made("read.sequential");
  for (long i = 0; i < PIECES; i++) read(file, piece, PIECE);
  file = made("needless-seeks.sequential");
  for (long i = 0; i < PIECES; i++) lseek(file, i * PIECE, SEEK_SET), read(file, piece, PIECE);
  file = made("lseek.strided");
  for (long i = 0; i < PIECES; i++) read(file, piece, PIECE), lseek(file, 3 * PIECE, SEEK_CUR);
  file = made("backwards.strided");
  for (long i = PIECES; i-- > 0;) pwrite(file, piece, PIECE, i * 2 * PIECE);
  file = made("pread.random");
  for (long i = 0; i < PIECES; i++) pread(file, piece, PIECE, scattered(i));
  FILE *stream = fdopen(made("fseek.random"), "r");
  for (long i = 0; i < PIECES; i++) fseek(stream, scattered(i), SEEK_SET), fread(piece, 1, PIECE, stream);
  stream = fdopen(made("getc.again"), "r");
  for (int pass = 0; pass < 16; pass++)
    for (rewind(stream); getc(stream) != EOF;) sum++;
  for (long i = 0; i < PIECES; i++) {
    read(file = made("reopened.again"), piece, PIECE);
    close(file);
  }
  file = made("rewritten.sequential");
  for (long i = 0; i < PIECES; i++) pwrite(file, piece, PIECE, i * PIECE);
  for (long i = 0; i < PIECES; i++) pread(file, piece, PIECE, i * PIECE);
  shared = made("threads.sequential");
  pthread_t other;
  pthread_create(&other, NULL, read_half, (void *)1);
  read_half(0);
  pthread_join(other, NULL);
  char *table = mmap(NULL, SIZE, PROT_READ, MAP_PRIVATE, made("mapped.random"), 0);
  for (long i = 0; i < SIZE; i++) sum += table[(i * i + piece[i]) % SIZE];
  return sum != 16 * SIZE;
}
