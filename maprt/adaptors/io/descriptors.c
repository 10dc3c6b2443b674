/* Stands in for POSIX's calls on file descriptors. */
#include "maprt/adaptors/io/iostreams.h"
#include "maprt/binding/interpose.h"
#include "maprt/events/statements.h"

#include <aio.h>
#include <dirent.h>
#include <stdarg.h>
#include <sys/socket.h>

#define MOVE_AT(name, kind, end, data, place, parameters, arguments)                               \
  STAND_IN(long, name, (int file, UNWRAP parameters)) {                                            \
    struct file_call call;                                                                         \
    file_begin_direct(&call, file, kind);                                                          \
    call.offset = place;                                                                           \
    long bytes = REAL(name)(file, UNWRAP arguments);                                               \
    if (UNLIKELY(bytes < 0)) iostreams_notice_failure();                                           \
    end(&call, data, bytes);                                                                       \
    return bytes;                                                                                  \
  }
#define MOVE(name, kind, end, data, parameters, arguments)                                         \
  MOVE_AT(name, kind, end, data, -1, parameters, arguments)
#define READ_AT(name, parameters, arguments)                                                       \
  MOVE_AT(name, TRANSFER_READ, file_end, to, at, parameters, arguments)
/* A call may only peek, or return the length of a datagram that did not fit. */
#define END_RECEIVING(call, to, bytes)                                                             \
  file_end(call, to, flags &MSG_PEEK || (bytes) < 0 ? 0 : (long)lesser((uint64_t)(bytes), size))
#define RECEIVE(name, parameters, arguments)                                                       \
  MOVE(name, TRANSFER_READ, END_RECEIVING, to, parameters, arguments)
#define WRITE(name, parameters, arguments)                                                         \
  MOVE(name, TRANSFER_WRITE, file_end, from, parameters, arguments)
#define WRITE_AT(name, parameters, arguments)                                                      \
  MOVE_AT(name, TRANSFER_WRITE, file_end, from, at, parameters, arguments)
#define SCATTERED_AT(name, kind, parameters, arguments)                                            \
  MOVE_AT(name, kind, file_end_scattered, parts, at, parameters, arguments)
#define SCATTERED(name, kind, parameters, arguments)                                               \
  MOVE(name, kind, file_end_scattered, parts, parameters, arguments)
/* libgfortran moves everything with `read` and `write`. */
#define END_ANY(...)                                                                               \
  (is_fortran_library(CALLER) ? statement_end_system_call : file_end)(__VA_ARGS__)

MOVE(read, TRANSFER_READ, END_ANY, to, (void *to, size_t size), (to, size))
MOVE(write, TRANSFER_WRITE, END_ANY, from, (const void *from, size_t size), (from, size))
MOVE(__read_chk, TRANSFER_READ, file_end, to, (void *to, size_t size, size_t room),
     (to, size, room))
READ_AT(pread, (void *to, size_t size, long at), (to, size, at))
READ_AT(pread64, (void *to, size_t size, long at), (to, size, at))
READ_AT(__pread_chk, (void *to, size_t size, long at, size_t room), (to, size, at, room))
READ_AT(__pread64_chk, (void *to, size_t size, long at, size_t room), (to, size, at, room))
RECEIVE(recv, (void *to, size_t size, int flags), (to, size, flags))
RECEIVE(__recv_chk, (void *to, size_t size, size_t room, int flags), (to, size, room, flags))
RECEIVE(recvfrom, (void *to, size_t size, int flags, void *peer, void *length),
        (to, size, flags, peer, length))
RECEIVE(__recvfrom_chk, (void *to, size_t size, size_t room, int flags, void *peer, void *length),
        (to, size, room, flags, peer, length))
WRITE_AT(pwrite, (const void *from, size_t size, long at), (from, size, at))
WRITE_AT(pwrite64, (const void *from, size_t size, long at), (from, size, at))
WRITE(send, (const void *from, size_t size, int flags), (from, size, flags))
WRITE(sendto, (const void *from, size_t size, int flags, const void *peer, unsigned length),
      (from, size, flags, peer, length))
SCATTERED(readv, TRANSFER_READ, (const void *parts, int count), (parts, count))
SCATTERED_AT(preadv, TRANSFER_READ, (const void *parts, int count, long at), (parts, count, at))
SCATTERED_AT(preadv64, TRANSFER_READ, (const void *parts, int count, long at), (parts, count, at))
SCATTERED(writev, TRANSFER_WRITE, (const void *parts, int count), (parts, count))
SCATTERED_AT(pwritev, TRANSFER_WRITE, (const void *parts, int count, long at), (parts, count, at))
SCATTERED_AT(pwritev64, TRANSFER_WRITE, (const void *parts, int count, long at), (parts, count, at))
SCATTERED_AT(preadv2, TRANSFER_READ, (const void *parts, int count, long at, int flags),
             (parts, count, at, flags))
SCATTERED_AT(preadv64v2, TRANSFER_READ, (const void *parts, int count, long at, int flags),
             (parts, count, at, flags))
SCATTERED_AT(pwritev2, TRANSFER_WRITE, (const void *parts, int count, long at, int flags),
             (parts, count, at, flags))
SCATTERED_AT(pwritev64v2, TRANSFER_WRITE, (const void *parts, int count, long at, int flags),
             (parts, count, at, flags))

/* A call may return the length of a datagram that did not fit. */
static void end_message(struct file_call *call, const struct msghdr *message, long bytes) {
  long room = 0;
  for (size_t i = 0; bytes > 0 && i < message->msg_iovlen; i++)
    room += (long)message->msg_iov[i].iov_len;
  file_end_scattered(call, room ? message->msg_iov : NULL, bytes < room ? bytes : room);
}

#define END_RECEIVED_MESSAGE(call, message, bytes)                                                 \
  end_message(call, message, flags &MSG_PEEK ? 0 : (bytes))

MOVE(recvmsg, TRANSFER_READ, END_RECEIVED_MESSAGE, message, (struct msghdr * message, int flags),
     (message, flags))
MOVE(sendmsg, TRANSFER_WRITE, end_message, message, (struct msghdr * message, int flags),
     (message, flags))

#define MESSAGES(name, kind, parameters, arguments)                                                \
  STAND_IN(int, name, (int file, struct mmsghdr *messages, UNWRAP parameters)) {                   \
    struct file_call call;                                                                         \
    file_begin_direct(&call, file, kind);                                                          \
    int moved = REAL(name)(file, messages, UNWRAP arguments);                                      \
    if (moved <= 0) file_end(&call, NULL, 0);                                                      \
    for (int i = 0; i < moved; i++) end_message(&call, &messages[i].msg_hdr, messages[i].msg_len); \
    return moved;                                                                                  \
  }

MESSAGES(recvmmsg, TRANSFER_READ, (unsigned count, int flags, void *limit), (count, flags, limit))
MESSAGES(sendmmsg, TRANSFER_WRITE, (unsigned count, int flags), (count, flags))

/* The kernel copies these bytes, which are in no array. The time counts as writing. */
#define COPY(name, parameters, arguments)                                                          \
  STAND_IN(long, name, parameters) {                                                               \
    struct file_call reading, writing;                                                             \
    file_begin(&reading, from, TRANSFER_READ, false);                                              \
    file_begin_direct(&writing, to, TRANSFER_WRITE);                                               \
    long bytes = REAL(name) arguments;                                                             \
    file_end(&writing, NULL, bytes);                                                               \
    file_end(&reading, NULL, bytes);                                                               \
    return bytes;                                                                                  \
  }

COPY(sendfile, (int to, int from, void *at, size_t size), (to, from, at, size))
COPY(sendfile64, (int to, int from, void *at, size_t size), (to, from, at, size))
COPY(splice, (int from, void *from_at, int to, void *to_at, size_t size, unsigned flags),
     (from, from_at, to, to_at, size, flags))
COPY(copy_file_range, (int from, void *from_at, int to, void *to_at, size_t size, unsigned flags),
     (from, from_at, to, to_at, size, flags))

/* glibc's own threads do the work unseen, so a request counts when its result is fetched. glibc
 * notes the direction in the request, beside a bit for the 64-bit form. */
#define ASYNCHRONOUS(name)                                                                         \
  STAND_IN(long, name, (struct aiocb * request)) {                                                 \
    long bytes = REAL(name)(request);                                                              \
    int operation = request->aio_lio_opcode & INT8_MAX;                                            \
    if (bytes <= 0 || operation > LIO_WRITE) return bytes;                                         \
    struct file_call call;                                                                         \
    file_begin(&call, request->aio_fildes, operation == LIO_READ ? TRANSFER_READ : TRANSFER_WRITE, \
               false);                                                                             \
    call.offset = request->aio_offset;                                                             \
    file_end(&call, (const void *)request->aio_buf, bytes);                                        \
    return bytes;                                                                                  \
  }

ASYNCHRONOUS(aio_return)
ASYNCHRONOUS(aio_return64)

#define SEEK(name)                                                                                 \
  STAND_IN(long, name, (int file, long distance, int origin)) {                                    \
    long position = REAL(name)(file, distance, origin);                                            \
    if (position >= 0) file_seek(file, position);                                                  \
    return position;                                                                               \
  }

SEEK(lseek)
SEEK(lseek64)

#define SYNC(name)                                                                                 \
  STAND_IN(int, name, (int file)) {                                                                \
    struct file_call call;                                                                         \
    file_begin(&call, file, TRANSFER_WRITE, true);                                                 \
    int result = REAL(name)(file);                                                                 \
    file_end_empty(&call);                                                                         \
    return result;                                                                                 \
  }

SYNC(fsync)
SYNC(fdatasync)

static enum transfer_kind kind_of(int flags) {
  return (flags & O_ACCMODE) == O_RDONLY ? TRANSFER_READ : TRANSFER_WRITE;
}

static unsigned mode_from(int flags, va_list rest) {
  return flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, unsigned) : 0;
}

#define OPEN(name, parameters, arguments)                                                          \
  STAND_IN(int, name, (UNWRAP parameters, int flags, ...)) {                                       \
    va_list rest;                                                                                  \
    va_start(rest, flags);                                                                         \
    unsigned mode = mode_from(flags, rest);                                                        \
    va_end(rest);                                                                                  \
    struct file_call call;                                                                         \
    file_opening(&call, kind_of(flags));                                                           \
    int file = REAL(name)(UNWRAP arguments, flags, mode);                                          \
    file_opened(&call, file, CALLER);                                                              \
    return file;                                                                                   \
  }

OPEN(open, (const char *path), (path))
OPEN(open64, (const char *path), (path))
OPEN(openat, (int folder, const char *path), (folder, path))
OPEN(openat64, (int folder, const char *path), (folder, path))

#define OPEN_FIXED(name, kind, parameters, arguments)                                              \
  STAND_IN(int, name, parameters) {                                                                \
    struct file_call call;                                                                         \
    file_opening(&call, kind);                                                                     \
    int file = REAL(name) arguments;                                                               \
    file_opened(&call, file, CALLER);                                                              \
    return file;                                                                                   \
  }

OPEN_FIXED(__open_2, kind_of(flags), (const char *path, int flags), (path, flags))
OPEN_FIXED(__open64_2, kind_of(flags), (const char *path, int flags), (path, flags))
OPEN_FIXED(__openat_2, kind_of(flags), (int folder, const char *path, int flags),
           (folder, path, flags))
OPEN_FIXED(__openat64_2, kind_of(flags), (int folder, const char *path, int flags),
           (folder, path, flags))
OPEN_FIXED(creat, TRANSFER_WRITE, (const char *path, unsigned mode), (path, mode))
OPEN_FIXED(creat64, TRANSFER_WRITE, (const char *path, unsigned mode), (path, mode))
OPEN_FIXED(mkostemp, TRANSFER_WRITE, (char *path, int flags), (path, flags))

STAND_IN(int, close, (int file)) {
  struct file_call call;
  file_closing(&call, file);
  int result = REAL(close)(file);
  file_closed(&call);
  return result;
}

#define FORGET(name, first, last, parameters, arguments)                                           \
  STAND_IN(int, name, parameters) {                                                                \
    int result = REAL(name) arguments;                                                             \
    files_forget((unsigned)(first), (unsigned)(last));                                             \
    return result;                                                                                 \
  }

FORGET(dup2, to, to, (int from, int to), (from, to))
FORGET(dup3, to, to, (int from, int to, int flags), (from, to, flags))
FORGET(close_range, first, last, (unsigned first, unsigned last, int flags), (first, last, flags))

STAND_IN(void, closefrom, (int first)) {
  REAL(closefrom)(first);
  files_forget(first > 0 ? (unsigned)first : 0, ~0U);
}

STAND_IN(int, closedir, (void *folder)) {
  int file = folder ? dirfd(folder) : -1;
  int result = REAL(closedir)(folder);
  files_forget((unsigned)file, (unsigned)file);
  return result;
}
