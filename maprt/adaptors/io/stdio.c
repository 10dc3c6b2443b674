/* Stands in for stdio. Bytes count as they enter or leave a stream's buffer. */
#include "maprt/adaptors/io/formatted.h"
#include "maprt/adaptors/io/streams.h"

#include <string.h>

#define MOVE(type, name, parameters, arguments, direction, stream, most, unit, data, bytes)        \
  STAND_IN(type, name, parameters) {                                                               \
    struct stream_call call;                                                                       \
    stream_begin_##direction(&call, stream, most);                                                 \
    type result = REAL(name) arguments;                                                            \
    if (call.file.is_measured) stream_end_##unit(&call, data, (long)(bytes));                      \
    return result;                                                                                 \
  }
#define ITEMS(name, direction)                                                                     \
  MOVE(size_t, name, (void *data, size_t size, size_t count, FILE *stream),                        \
       (data, size, count, stream), direction, stream, (size * count), block, data,                \
       (size * result))
#define CHECKED_ITEMS(name)                                                                        \
  MOVE(size_t, name, (void *data, size_t room, size_t size, size_t count, FILE *stream),           \
       (data, room, size, count, stream), read, stream, (size * count), block, data,               \
       (size * result))
#define GET_TEXT(name, parameters, arguments)                                                      \
  MOVE(char *, name, parameters, arguments, read, stream, (size_t)size, text, text,                \
       result ? strlen(text) : 0)
#define GET_LINE(name, parameters, arguments)                                                      \
  MOVE(long, name, parameters, arguments, read, stream, SIZE_MAX, text, result > 0 ? *line : NULL, \
       result)
#define PUT_TEXT(name, parameters, arguments, stream, extra)                                       \
  MOVE(int, name, parameters, arguments, write, stream, strlen(text) + (extra), block, text,       \
       result < 0 ? 0 : strlen(text) + (extra))

ITEMS(fread, read)
ITEMS(fread_unlocked, read)
ITEMS(fwrite, write)
ITEMS(fwrite_unlocked, write)
CHECKED_ITEMS(__fread_chk)
CHECKED_ITEMS(__fread_unlocked_chk)
GET_TEXT(fgets, (char *text, int size, FILE *stream), (text, size, stream))
GET_TEXT(fgets_unlocked, (char *text, int size, FILE *stream), (text, size, stream))
GET_TEXT(__fgets_chk, (char *text, size_t room, int size, FILE *stream), (text, room, size, stream))
GET_TEXT(__fgets_unlocked_chk, (char *text, size_t room, int size, FILE *stream),
         (text, room, size, stream))
GET_LINE(getline, (char **line, size_t *room, FILE *stream), (line, room, stream))
GET_LINE(getdelim, (char **line, size_t *room, int end, FILE *stream), (line, room, end, stream))
GET_LINE(__getdelim, (char **line, size_t *room, int end, FILE *stream), (line, room, end, stream))
PUT_TEXT(fputs, (const char *text, FILE *stream), (text, stream), stream, 0)
PUT_TEXT(fputs_unlocked, (const char *text, FILE *stream), (text, stream), stream, 0)
PUT_TEXT(puts, (const char *text), (text), stdout, 1)

#define PUT_CHARACTER(name, parameters, arguments, stream)                                         \
  STAND_IN(int, name, parameters) {                                                                \
    if (stream_count_character(stream)) return REAL(name) arguments;                               \
    struct stream_call call;                                                                       \
    stream_begin_write(&call, stream, 1);                                                          \
    int result = REAL(name) arguments;                                                             \
    if (call.file.is_measured) stream_end_character(&call, result != EOF);                         \
    return result;                                                                                 \
  }

PUT_CHARACTER(fputc, (int character, FILE *stream), (character, stream), stream)
PUT_CHARACTER(fputc_unlocked, (int character, FILE *stream), (character, stream), stream)
PUT_CHARACTER(putc, (int character, FILE *stream), (character, stream), stream)
PUT_CHARACTER(putc_unlocked, (int character, FILE *stream), (character, stream), stream)
PUT_CHARACTER(_IO_putc, (int character, FILE *stream), (character, stream), stream)
PUT_CHARACTER(putchar, (int character), (character), stdout)
PUT_CHARACTER(putchar_unlocked, (int character), (character), stdout)

/* The characters that the buffer serves are counted at the stream's next call. The macros call
 * `__uflow` and `__overflow` when it cannot. */
#define CHARACTER(name, parameters, arguments, direction, stream, is_served)                       \
  static int measure_##name parameters;                                                            \
  STAND_IN(int, name, parameters) {                                                                \
    stream_expect_characters(stream);                                                              \
    __auto_type real = KNOWN_REAL(name);                                                           \
    return LIKELY(real && (is_served)) ? real arguments : measure_##name arguments;                \
  }                                                                                                \
  static OUT_OF_LINE int measure_##name parameters {                                               \
    if (is_served) return REAL(name) arguments;                                                    \
    struct stream_call call;                                                                       \
    stream_begin_##direction(&call, stream, 1);                                                    \
    int result = REAL(name) arguments;                                                             \
    if (call.file.is_measured) stream_end_block(&call, NULL, result != EOF);                       \
    return result;                                                                                 \
  }
#define GET_CHARACTER(name, parameters, arguments, stream)                                         \
  CHARACTER(name, parameters, arguments, read, stream,                                             \
            (stream)->_IO_read_ptr < (stream)->_IO_read_end)

GET_CHARACTER(fgetc, (FILE * stream), (stream), stream)
GET_CHARACTER(fgetc_unlocked, (FILE * stream), (stream), stream)
GET_CHARACTER(getc, (FILE * stream), (stream), stream)
GET_CHARACTER(getc_unlocked, (FILE * stream), (stream), stream)
GET_CHARACTER(_IO_getc, (FILE * stream), (stream), stream)
GET_CHARACTER(__uflow, (FILE * stream), (stream), stream)
GET_CHARACTER(getchar, (void), (), stdin)
GET_CHARACTER(getchar_unlocked, (void), (), stdin)
CHARACTER(__overflow, (FILE * stream, int character), (stream, character), write, stream,
          character == EOF)

#define PRINT(call, stream)                                                                        \
  __extension__({                                                                                  \
    struct stream_call printing;                                                                   \
    stream_begin_write(&printing, stream, SIZE_MAX);                                               \
    int bytes = (call);                                                                            \
    if (printing.file.is_measured) stream_end_block(&printing, NULL, bytes);                       \
    bytes;                                                                                         \
  })
#define PRINT_DIRECTLY(call, file)                                                                 \
  __extension__({                                                                                  \
    struct file_call printing;                                                                     \
    file_begin_direct(&printing, file, TRANSFER_WRITE);                                            \
    int bytes = (call);                                                                            \
    file_end(&printing, NULL, bytes);                                                              \
    bytes;                                                                                         \
  })
#define SCAN(call, stream)                                                                         \
  __extension__({                                                                                  \
    struct stream_call scanning;                                                                   \
    stream_begin_scan(&scanning, stream);                                                          \
    int items = (call);                                                                            \
    stream_end_scan(&scanning);                                                                    \
    items;                                                                                         \
  })

#define SCANNERS(prefix)                                                                           \
  FORMATTED(prefix##scanf, prefix##vscanf, (const char *format), (format), SCAN, stdin)            \
  FORMATTED(prefix##fscanf, prefix##vfscanf, (FILE * stream, const char *format),                  \
            (stream, format), SCAN, stream)

FORMATTED(printf, vprintf, (const char *format), (format), PRINT, stdout)
FORMATTED(fprintf, vfprintf, (FILE * stream, const char *format), (stream, format), PRINT, stream)
FORMATTED(dprintf, vdprintf, (int file, const char *format), (file, format), PRINT_DIRECTLY, file)
FORMATTED(__printf_chk, __vprintf_chk, (int level, const char *format), (level, format), PRINT,
          stdout)
FORMATTED(__fprintf_chk, __vfprintf_chk, (FILE * stream, int level, const char *format),
          (stream, level, format), PRINT, stream)
FORMATTED(__dprintf_chk, __vdprintf_chk, (int file, int level, const char *format),
          (file, level, format), PRINT_DIRECTLY, file)
SCANNERS()
SCANNERS(__isoc99_)
SCANNERS(__isoc23_)

#define FLUSH(name)                                                                                \
  STAND_IN(int, name, (FILE * stream)) {                                                           \
    struct stream_call call;                                                                       \
    stream_begin_flush(&call, stream);                                                             \
    int result = REAL(name)(stream);                                                               \
    stream_end_flush(&call);                                                                       \
    return result;                                                                                 \
  }

FLUSH(fflush)
FLUSH(fflush_unlocked)

#define SEEK(name, parameters, arguments)                                                          \
  STAND_IN(int, name, parameters) {                                                                \
    struct file_call call;                                                                         \
    stream_begin_seek(&call, stream);                                                              \
    int result = REAL(name) arguments;                                                             \
    stream_end_seek(&call, stream);                                                                \
    return result;                                                                                 \
  }

SEEK(fseek, (FILE * stream, long distance, int origin), (stream, distance, origin))
SEEK(fseeko, (FILE * stream, long distance, int origin), (stream, distance, origin))
SEEK(fseeko64, (FILE * stream, long distance, int origin), (stream, distance, origin))
SEEK(fsetpos, (FILE * stream, const void *position), (stream, position))
SEEK(fsetpos64, (FILE * stream, const void *position), (stream, position))
SEEK(rewind, (FILE * stream), (stream))

#define OPEN(name, parameters, arguments, old)                                                     \
  STAND_IN(FILE *, name, parameters) {                                                             \
    struct file_call call;                                                                         \
    stream_settle(old);                                                                            \
    file_opening(&call, mode && *mode == 'r' ? TRANSFER_READ : TRANSFER_WRITE);                    \
    FILE *opened = REAL(name) arguments;                                                           \
    file_opened(&call, file_descriptor_of(opened), CALLER);                                        \
    return opened;                                                                                 \
  }
#define CLOSE(name)                                                                                \
  STAND_IN(int, name, (FILE * stream)) {                                                           \
    struct file_call call;                                                                         \
    stream_begin_close(&call, stream);                                                             \
    int result = REAL(name)(stream);                                                               \
    file_closed(&call);                                                                            \
    return result;                                                                                 \
  }

OPEN(fopen, (const char *path, const char *mode), (path, mode), NULL)
OPEN(fopen64, (const char *path, const char *mode), (path, mode), NULL)
OPEN(freopen, (const char *path, const char *mode, FILE *stream), (path, mode, stream), stream)
OPEN(freopen64, (const char *path, const char *mode, FILE *stream), (path, mode, stream), stream)
CLOSE(fclose)
CLOSE(pclose)
