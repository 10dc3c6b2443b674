/* Tells a profile from any other file by its header, before SQLite reads further. */
#include "nvmodel/profile/profile.h"

#include "nvmodel/profile/checksum.h"
#include "nvmodel/profile/schema.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Offsets in the header of an SQLite file. Its numbers are big-endian. */
enum { PAGE_SIZE_AT = 16, PAGE_COUNT_AT = 28, VERSION_AT = 60, APPLICATION_AT = 68 };
enum { HEADER_SIZE = 100 };
static const char sqlite_magic[] = "SQLite format 3";

static uint32_t number_at(const uint8_t *header, int offset, int size) {
  uint32_t number = 0;
  for (int i = 0; i < size; i++) number = number << 8 | header[offset + i];
  return number;
}

static char *describe_damage(const char *path, const char *damage) {
  return g_strdup_printf("%s is damaged (%s); copy it again, or repeat the run", path, damage);
}

static char *check_contents(const char *path, int file, const uint8_t *header, uint64_t file_size) {
  bool is_sqlite = memcmp(header, sqlite_magic, sizeof sqlite_magic) == 0;
  if (!is_sqlite ||
      (file_size >= HEADER_SIZE && number_at(header, APPLICATION_AT, 4) != PROFILE_APPLICATION_ID))
    return g_strdup_printf("%s is not a profile; make one with 'parlance run COMMAND'", path);
  uint64_t size =
      (uint64_t)number_at(header, PAGE_SIZE_AT, 2) * number_at(header, PAGE_COUNT_AT, 4);
  if (file_size < HEADER_SIZE || file_size < size)
    return g_strdup_printf("%s is truncated; copy it again, or repeat the run", path);
  if (checksum_is_wrong(file)) return describe_damage(path, "its checksum is wrong");
  uint32_t version = number_at(header, VERSION_AT, 4);
  if (version > PROFILE_VERSION)
    return g_strdup_printf(
        "%s has format %u, newer than this Parlance reads (%d); upgrade Parlance", path, version,
        PROFILE_VERSION);
  return NULL;
}

static char *check_file(const char *path) {
  uint8_t header[HEADER_SIZE] = {0};
  struct stat status = {0};
  char *error = NULL;
  int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (fd < 0 || fstat(fd, &status) != 0 || pread(fd, header, sizeof header, 0) < 0)
    error = g_strdup_printf("cannot read %s: %s; name a profile that 'parlance run' wrote", path,
                            g_strerror(errno));
  else
    error = check_contents(path, fd, header, status.st_size);
  if (fd >= 0) close(fd);
  return error;
}

/* SQLite takes no lock on an immutable file, and not every file system has locks. */
static sqlite3 *open_current(const char *path, char **failure) {
  g_autofree char *escaped = g_uri_escape_string(path, NULL, FALSE);
  g_autofree char *uri =
      g_strconcat("file:", *path == '/' ? "" : "./", escaped, "?immutable=1", NULL);
  sqlite3 *db = NULL, *copy = NULL;
  if (sqlite3_open_v2(uri, &db, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, NULL) != SQLITE_OK ||
      !sql_run(db, "PRAGMA trusted_schema = OFF; PRAGMA cache_size = -8192; "
                   "SELECT * FROM launch, run_total"))
    *failure = g_strdup(sqlite3_errmsg(db));
  else if (schema_is_current(db))
    return db;
  else
    copy = schema_upgraded_copy(db, failure);
  sqlite3_close(db);
  return copy;
}

sqlite3 *profile_open(const char *path, char **error) {
  if ((*error = check_file(path))) return NULL;
  g_autofree char *failure = NULL;
  sqlite3 *db = open_current(path, &failure);
  if (!db) *error = describe_damage(path, failure);
  return db;
}
