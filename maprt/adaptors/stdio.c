/* Stands in for stdio. Its own system calls are not seen, so bytes count as they enter or leave a
 * stream's buffer. */
#include "maprt/files.h"
#include "maprt/interpose.h"

#include <stdarg.h>
#include <string.h>

/* glibc keeps these flags of a stream in a private header, but its ABI fixes them. */
enum { STREAM_UNBUFFERED = 0x2, STREAM_LINE_BUFFERED = 0x200 };

static void note_buffering(struct file_call *call, const FILE *stream, int unbuffered) {
  if (call->is_measured)
    call->transfer.flags = stream->_flags & unbuffered ? RECORD_UNBUFFERED : RECORD_BUFFERED;
}

static void begin_read(struct file_call *call, FILE *stream, size_t size) {
  int file = file_descriptor_of(stream);
  file_begin(call, file, TRANSFER_READ,
             file >= 0 && (size_t)(stream->_IO_read_end - stream->_IO_read_ptr) < size);
  note_buffering(call, stream, STREAM_UNBUFFERED);
}

/* A stream that is not fully buffered shows no room. */
static void begin_write(struct file_call *call, FILE *stream, size_t size) {
  int file = file_descriptor_of(stream);
  file_begin(call, file, TRANSFER_WRITE,
             file >= 0 && (stream->_IO_write_end <= stream->_IO_write_ptr ||
                           (size_t)(stream->_IO_write_end - stream->_IO_write_ptr) < size));
  note_buffering(call, stream, STREAM_UNBUFFERED | STREAM_LINE_BUFFERED);
}

#define MOVE(type, name, parameters, arguments, begin, stream, most, data, bytes)                  \
  STAND_IN(type, name, parameters) {                                                               \
    struct file_call call;                                                                         \
    begin(&call, stream, most);                                                                    \
    type result = REAL(name) arguments;                                                            \
    if (call.is_measured) file_end(&call, data, (long)(bytes));                                    \
    return result;                                                                                 \
  }
#define ITEMS(name, begin)                                                                         \
  MOVE(size_t, name, (void *data, size_t size, size_t count, FILE *stream),                        \
       (data, size, count, stream), begin, stream, (size * count), data, (size * result))
#define CHECKED_ITEMS(name)                                                                        \
  MOVE(size_t, name, (void *data, size_t room, size_t size, size_t count, FILE *stream),           \
       (data, room, size, count, stream), begin_read, stream, (size * count), data,                \
       (size * result))
#define GET_TEXT(name, parameters, arguments)                                                      \
  MOVE(char *, name, parameters, arguments, begin_read, stream, (size_t)size, text,                \
       result ? strlen(text) : 0)
#define GET_LINE(name, parameters, arguments)                                                      \
  MOVE(long, name, parameters, arguments, begin_read, stream, SIZE_MAX, result > 0 ? *line : NULL, \
       result)
#define PUT_TEXT(name, parameters, arguments, stream, extra)                                       \
  MOVE(int, name, parameters, arguments, begin_write, stream, strlen(text) + (extra), text,        \
       result < 0 ? 0 : strlen(text) + (extra))
#define PUT_CHARACTER(name, parameters, arguments, stream)                                         \
  STAND_IN(int, name, parameters) {                                                                \
    if ((stream)->_IO_write_ptr < (stream)->_IO_write_end && file_count_character(stream))         \
      return REAL(name) arguments;                                                                 \
    struct file_call call;                                                                         \
    begin_write(&call, stream, 1);                                                                 \
    int result = REAL(name) arguments;                                                             \
    file_end_character(&call, stream, result != EOF);                                              \
    return result;                                                                                 \
  }
#define PRINT_LIST(name, parameters, arguments, stream)                                            \
  MOVE(int, name, (UNWRAP parameters, const char *format, va_list rest),                           \
       (UNWRAP arguments, format, rest), begin_write, stream, SIZE_MAX, NULL, result)

ITEMS(fread, begin_read)
ITEMS(fread_unlocked, begin_read)
ITEMS(fwrite, begin_write)
ITEMS(fwrite_unlocked, begin_write)
CHECKED_ITEMS(__fread_chk)
CHECKED_ITEMS(__fread_unlocked_chk)
GET_TEXT(fgets, (char *text, int size, FILE *stream), (text, size, stream))
GET_TEXT(fgets_unlocked, (char *text, int size, FILE *stream), (text, size, stream))
GET_TEXT(__fgets_chk, (char *text, size_t room, int size, FILE *stream), (text, room, size, stream))
GET_LINE(getline, (char **line, size_t *room, FILE *stream), (line, room, stream))
GET_LINE(getdelim, (char **line, size_t *room, int end, FILE *stream), (line, room, end, stream))
GET_LINE(__getdelim, (char **line, size_t *room, int end, FILE *stream), (line, room, end, stream))
PUT_TEXT(fputs, (const char *text, FILE *stream), (text, stream), stream, 0)
PUT_TEXT(fputs_unlocked, (const char *text, FILE *stream), (text, stream), stream, 0)
PUT_TEXT(puts, (const char *text), (text), stdout, 1)
PUT_CHARACTER(fputc, (int character, FILE *stream), (character, stream), stream)
PUT_CHARACTER(putc, (int character, FILE *stream), (character, stream), stream)
PUT_CHARACTER(putchar, (int character), (character), stdout)
PRINT_LIST(vfprintf, (FILE * stream), (stream), stream)
PRINT_LIST(__vfprintf_chk, (FILE * stream, int level), (stream, level), stream)

/* Scanning is timed, but does not tell how much it has read. */
STAND_IN(int, __isoc99_vfscanf, (FILE * stream, const char *format, va_list rest)) {
  struct file_call call;
  begin_read(&call, stream, SIZE_MAX);
  int result = REAL(__isoc99_vfscanf)(stream, format, rest);
  call.transfer.flags |= RECORD_ESTIMATED;
  file_end(&call, NULL, 0);
  return result;
}

#define VARIADIC(name, parameters, list_form, arguments)                                           \
  STAND_IN(int, name, parameters) {                                                                \
    va_list rest;                                                                                  \
    va_start(rest, format);                                                                        \
    int result = stand_in_##list_form(UNWRAP arguments, format, rest);                             \
    va_end(rest);                                                                                  \
    return result;                                                                                 \
  }

VARIADIC(printf, (const char *format, ...), vfprintf, (stdout))
VARIADIC(fprintf, (FILE * stream, const char *format, ...), vfprintf, (stream))
VARIADIC(__printf_chk, (int level, const char *format, ...), __vfprintf_chk, (stdout, level))
VARIADIC(__fprintf_chk, (FILE * stream, int level, const char *format, ...), __vfprintf_chk,
         (stream, level))
VARIADIC(__isoc99_scanf, (const char *format, ...), __isoc99_vfscanf, (stdin))
VARIADIC(__isoc99_fscanf, (FILE * stream, const char *format, ...), __isoc99_vfscanf, (stream))

STAND_IN(int, fflush, (FILE * stream)) {
  struct file_call call;
  file_begin(&call, file_descriptor_of(stream), TRANSFER_WRITE, true);
  int result = REAL(fflush)(stream);
  file_end_empty(&call);
  return result;
}

#define OPEN(name, parameters, arguments)                                                          \
  STAND_IN(FILE *, name, parameters) {                                                             \
    struct file_call call;                                                                         \
    file_opening(&call, mode && *mode == 'r' ? TRANSFER_READ : TRANSFER_WRITE);                    \
    FILE *opened = REAL(name) arguments;                                                           \
    file_opened(&call, file_descriptor_of(opened), CALLER);                                        \
    return opened;                                                                                 \
  }
#define CLOSE(name)                                                                                \
  STAND_IN(int, name, (FILE * stream)) {                                                           \
    struct file_call call;                                                                         \
    file_closing(&call, file_descriptor_of(stream));                                               \
    int result = REAL(name)(stream);                                                               \
    file_closed(&call);                                                                            \
    return result;                                                                                 \
  }

OPEN(fopen, (const char *path, const char *mode), (path, mode))
OPEN(fopen64, (const char *path, const char *mode), (path, mode))
OPEN(freopen, (const char *path, const char *mode, FILE *stream), (path, mode, stream))
OPEN(freopen64, (const char *path, const char *mode, FILE *stream), (path, mode, stream))
CLOSE(fclose)
CLOSE(pclose)
