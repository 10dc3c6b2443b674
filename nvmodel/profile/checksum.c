/* The CRC-32 stands in for the header's schema cookie, which may be any number. That there is one
 * is said by the change counter. The header has that twice, so no flipped bit can unsay it, and
 * SQLite advances both copies when a user edits the file. */
#include "nvmodel/profile/checksum.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { COUNTER_AT = 24, COOKIE_AT = 40, SECOND_COUNTER_AT = 92, HEADER_SIZE = 100 };
enum { BLOCK_SIZE = 64 << 10 };

static const char mark[4] = {'C', 'R', 'C', '1'};

/* Big-endian, and taken with the cookie as zero. False if the file cannot be read. */
static bool compute(int file, const char *header, guint32 *checksum) {
  g_autofree Bytef *block = g_malloc(BLOCK_SIZE);
  memcpy(block, header, HEADER_SIZE);
  memset(block + COOKIE_AT, 0, sizeof *checksum);
  uLong sum = crc32(0, block, HEADER_SIZE);
  ssize_t size;
  for (off_t at = HEADER_SIZE; (size = pread(file, block, BLOCK_SIZE, at)) > 0; at += size)
    sum = crc32(sum, block, (uInt)size);
  *checksum = GUINT32_TO_BE((guint32)sum);
  return size == 0;
}

static bool add_to(int file) {
  char header[HEADER_SIZE];
  guint32 checksum;
  errno = EIO;
  if (pread(file, header, sizeof header, 0) != sizeof header) return false;
  memcpy(header + COUNTER_AT, mark, sizeof mark);
  memcpy(header + SECOND_COUNTER_AT, mark, sizeof mark);
  if (!compute(file, header, &checksum)) return false;
  memcpy(header + COOKIE_AT, &checksum, sizeof checksum);
  return pwrite(file, header, sizeof header, 0) == sizeof header;
}

int checksum_add(const char *path) {
  int file = open(path, O_RDWR | O_CLOEXEC);
  if (file < 0) return errno;
  int error = add_to(file) ? 0 : errno;
  return close(file) && !error ? errno : error;
}

bool checksum_is_wrong(int file) {
  char header[HEADER_SIZE];
  guint32 checksum;
  if (pread(file, header, sizeof header, 0) != sizeof header) return false;
  if (memcmp(header + COUNTER_AT, mark, sizeof mark) != 0 &&
      memcmp(header + SECOND_COUNTER_AT, mark, sizeof mark) != 0)
    return false;
  return !compute(file, header, &checksum) ||
         memcmp(header + COOKIE_AT, &checksum, sizeof checksum) != 0;
}
