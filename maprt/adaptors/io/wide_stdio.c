/* Stands in for stdio's wide functions. Characters count as the bytes that the locale gives them.
 */
#include "maprt/adaptors/io/formatted.h"
#include "maprt/events/files.h"

#include <errno.h>
#include <stdlib.h>
#include <wchar.h>

/* The start of glibc's private `_IO_wide_data`, which its macros once read, and its ABI fixes. */
struct wide_buffer {
  const wchar_t *read_next, *read_end, *read_begin, *write_begin, *write_next;
};

struct wide_call {
  struct file_call file;
  const FILE *stream;
  struct wide_buffer before;
};

/* The latest character to be put back has been counted already. */
static _Thread_local struct {
  const FILE *stream;
  long bytes;
} put_back;

static const struct wide_buffer *buffer_of(const FILE *stream) {
  return (const struct wide_buffer *)stream->_wide_data;
}

/* A stream of bytes refuses the call, and may have no such buffer. */
static void begin(struct wide_call *call, FILE *stream, enum transfer_kind kind, bool is_timed) {
  file_begin(&call->file, stream->_mode < 0 ? -1 : file_descriptor_of(stream), kind, is_timed);
  if (!call->file.is_measured) return;
  call->file.transfer.flags = RECORD_BUFFERED;
  call->stream = stream;
  call->before = *buffer_of(stream);
}

static long bytes_of(const wchar_t *text, long count) {
  if (MB_CUR_MAX == 1 || count <= 0 || !text) return count;
  int saved_errno = errno;
  long bytes = (long)wcsnrtombs(NULL, &text, (size_t)count, 0, &(mbstate_t){0});
  errno = saved_errno;
  return bytes < count ? count : bytes;
}

/* Without the text, each character is taken for one byte. */
static void end(struct wide_call *call, const wchar_t *array, const wchar_t *text, long count) {
  long bytes = bytes_of(text, count);
  if (!text && count > 0 && MB_CUR_MAX > 1) call->file.transfer.flags |= RECORD_ESTIMATED;
  if (call->file.transfer.kind == TRANSFER_READ && put_back.stream == call->stream) {
    bytes -= put_back.bytes;
    put_back.stream = NULL;
  }
  file_end(&call->file, array, bytes);
}

/* Formatted text can be seen in the buffer, unless that was emptied or filled meanwhile. */
static void end_print(struct wide_call *call, long count) {
  const struct wide_buffer *now = buffer_of(call->stream);
  end(call, NULL, now->write_next - now->write_begin >= count ? now->write_next - count : NULL,
      count);
}

static void end_scan(struct wide_call *call) {
  const struct wide_buffer *now = buffer_of(call->stream), *before = &call->before;
  long held = before->read_end - before->read_next;
  if (held && now->read_end == before->read_end && now->read_next >= before->read_next)
    end(call, NULL, before->read_next, now->read_next - before->read_next);
  else
    end(call, NULL, held ? NULL : now->read_begin, held + (now->read_next - now->read_begin));
}

#define MEASURED(real_call, stream, kind, is_timed, ending)                                        \
  __extension__({                                                                                  \
    struct wide_call call;                                                                         \
    begin(&call, stream, kind, is_timed);                                                          \
    __auto_type result = (real_call);                                                              \
    if (call.file.is_measured) (ending);                                                           \
    result;                                                                                        \
  })
#define CHARACTER(name, parameters, arguments, stream, kind)                                       \
  STAND_IN(wint_t, name, parameters) {                                                             \
    return MEASURED(REAL(name) arguments, stream, kind, false,                                     \
                    end(&call, NULL, &(wchar_t){(wchar_t)result}, result != WEOF));                \
  }
#define GET_TEXT(name, parameters, arguments)                                                      \
  STAND_IN(wchar_t *, name, parameters) {                                                          \
    return MEASURED(REAL(name) arguments, stream, TRANSFER_READ, true,                             \
                    end(&call, text, text, result ? (long)wcslen(text) : 0));                      \
  }

CHARACTER(fputwc, (wchar_t character, FILE *stream), (character, stream), stream, TRANSFER_WRITE)
CHARACTER(putwc, (wchar_t character, FILE *stream), (character, stream), stream, TRANSFER_WRITE)
CHARACTER(putwchar, (wchar_t character), (character), stdout, TRANSFER_WRITE)
CHARACTER(fgetwc, (FILE * stream), (stream), stream, TRANSFER_READ)
CHARACTER(getwc, (FILE * stream), (stream), stream, TRANSFER_READ)
CHARACTER(getwchar, (void), (), stdin, TRANSFER_READ)
GET_TEXT(fgetws, (wchar_t * text, int size, FILE *stream), (text, size, stream))
GET_TEXT(__fgetws_chk, (wchar_t * text, size_t room, int size, FILE *stream),
         (text, room, size, stream))

STAND_IN(int, fputws, (const wchar_t *text, FILE *stream)) {
  return MEASURED(REAL(fputws)(text, stream), stream, TRANSFER_WRITE, true,
                  end(&call, text, text, result < 0 ? 0 : (long)wcslen(text)));
}

STAND_IN(wint_t, ungetwc, (wint_t character, FILE *stream)) {
  put_back.stream = stream;
  put_back.bytes = bytes_of(&(wchar_t){(wchar_t)character}, character != WEOF);
  return REAL(ungetwc)(character, stream);
}

#define PRINT(real_call, stream)                                                                   \
  MEASURED(real_call, stream, TRANSFER_WRITE, true, end_print(&call, result))
#define SCAN(real_call, stream) MEASURED(real_call, stream, TRANSFER_READ, true, end_scan(&call))
#define SCANNERS(prefix)                                                                           \
  FORMATTED(prefix##wscanf, prefix##vwscanf, (const wchar_t *format), (format), SCAN, stdin)       \
  FORMATTED(prefix##fwscanf, prefix##vfwscanf, (FILE * stream, const wchar_t *format),             \
            (stream, format), SCAN, stream)

FORMATTED(wprintf, vwprintf, (const wchar_t *format), (format), PRINT, stdout)
FORMATTED(fwprintf, vfwprintf, (FILE * stream, const wchar_t *format), (stream, format), PRINT,
          stream)
FORMATTED(__wprintf_chk, __vwprintf_chk, (int level, const wchar_t *format), (level, format), PRINT,
          stdout)
FORMATTED(__fwprintf_chk, __vfwprintf_chk, (FILE * stream, int level, const wchar_t *format),
          (stream, level, format), PRINT, stream)
SCANNERS(__isoc99_)
SCANNERS(__isoc23_)
