// Moves a known number of bytes in each of many ways, each with a file of that name.
#include <aio.h>
#include <clocale>
#include <cstdio>
#include <cwchar>
#include <fcntl.h>
#include <fstream>
#include <iostream>
#include <string>
#include <sys/sendfile.h>
#include <sys/uio.h>
#include <unistd.h>

enum { LINES = 3000, BYTES = 5 * LINES };

static char block[BYTES];

static void read_files() {
  int number;
  FILE *file = fopen("in-fscanf", "r");
  while (fscanf(file, "%d", &number) == 1) continue;
  fclose(file);
  file = fopen("in-getc", "r");
  while ((number = getc(file)) != EOF)
    if (number == '7') ungetc(number, file), fgets(block, 3, file);
  fclose(file);
  file = fopen("in-macro", "r");
  fgets(block, 10, file);
  while (getc_unlocked(file) != EOF) continue;
  file = fopen("in-seek", "r");
  for (int i = 0; i < BYTES; i++) getc(file), fseek(file, i % 100 * 3, SEEK_SET);
  while (std::cin >> number) continue;
  iovec part = {block, BYTES};
  preadv2(open("in-preadv2", O_RDONLY), &part, 1, 0, 0);
  aiocb request = {};
  request.aio_fildes = open("in-aio", O_RDONLY), request.aio_buf = block,
  request.aio_nbytes = BYTES;
  const aiocb *awaited = &request;
  aio_read(&request), aio_suspend(&awaited, 1, nullptr), aio_return(&request);
}

static void write_files() {
  FILE *file = fopen("out-macro", "w");
  for (int i = 0; i < LINES; i++) {
    fputs("ab", file), putc_unlocked('c', file), putc('d', file), putc_unlocked('\n', file);
    if (i % 1000 == 7) fflush(nullptr);
  }
  int direct = creat("out-dprintf", 0600);
  for (int i = 0; i < 3; i++) dprintf(direct, "%5000d", i);
  sendfile(creat("out-sendfile", 0600), open("in-sendfile", O_RDONLY), nullptr, BYTES);
  copy_file_range(open("in-copy", O_RDONLY), nullptr, creat("out-copy", 0600), nullptr, BYTES, 0);
}

// Each line has five bytes in UTF-8.
static void copy_wide() {
  setlocale(LC_ALL, "C.UTF-8");
  FILE *in = fopen("in-wide", "r"), *out = fopen("out-wide", "w");
  wchar_t rest[8];
  for (int number, i = 0; i < LINES; i++) {
    ungetwc(getwc(in), in), fwscanf(in, L"%2d", &number), fgetws(rest, 8, in);
    fwprintf(out, L"%d", number), fputws(L"\u00e9", out), putwc(L'\n', out);
  }
}

// Each line takes one system call.
static void write_lines(const std::string &way) {
  std::ofstream out("lines");
  FILE *file = fopen("lines", "w");
  if (way == "unitbuf") out << std::unitbuf;
  if (way == "by-line") setvbuf(file, nullptr, _IOLBF, 0);
  for (int i = 0; i < 20 * LINES; i++) {
    if (way == "endl") out << i << ' ' << i << std::endl;
    if (way == "unitbuf") out << i;
    if (way == "cout") std::cout << i << ' ' << i << std::endl;
    if (way == "fflush") fprintf(file, "%d", i), fputs(" text\n", file), fflush(file), fflush(file);
    if (way == "by-line") fprintf(file, "%d", i), fputs(" text", file), putc('\n', file);
  }
}

int main(int count, char **arguments) {
  if (count > 1) return write_lines(arguments[1]), 0;
  read_files();
  write_files();
  copy_wide();
}
