/* Stands in for POSIX's calls on file descriptors. */
#include "maprt/adaptors/iostreams.h"
#include "maprt/files.h"
#include "maprt/interpose.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/socket.h>

#define MOVE(name, kind, end, data, parameters, arguments)                                         \
  STAND_IN(long, name, (int file, UNWRAP parameters)) {                                            \
    struct file_call call;                                                                         \
    file_begin(&call, file, kind, true);                                                           \
    long bytes = REAL(name)(file, UNWRAP arguments);                                               \
    if (UNLIKELY(bytes < 0)) iostreams_notice_failure();                                           \
    end(&call, data, bytes);                                                                       \
    return bytes;                                                                                  \
  }
#define READ(name, parameters, arguments)                                                          \
  MOVE(name, TRANSFER_READ, file_end, to, parameters, arguments)
#define WRITE(name, parameters, arguments)                                                         \
  MOVE(name, TRANSFER_WRITE, file_end, from, parameters, arguments)
#define SCATTERED(name, kind, parameters, arguments)                                               \
  MOVE(name, kind, file_end_scattered, parts, parameters, arguments)
#define MESSAGE(name, kind)                                                                        \
  MOVE(name, kind, file_end_scattered, bytes > 0 ? message->msg_iov : NULL,                        \
       (struct msghdr * message, int flags), (message, flags))

READ(read, (void *to, size_t size), (to, size))
READ(__read_chk, (void *to, size_t size, size_t room), (to, size, room))
READ(pread, (void *to, size_t size, long at), (to, size, at))
READ(pread64, (void *to, size_t size, long at), (to, size, at))
READ(__pread_chk, (void *to, size_t size, long at, size_t room), (to, size, at, room))
READ(__pread64_chk, (void *to, size_t size, long at, size_t room), (to, size, at, room))
READ(recv, (void *to, size_t size, int flags), (to, size, flags))
READ(__recv_chk, (void *to, size_t size, size_t room, int flags), (to, size, room, flags))
READ(recvfrom, (void *to, size_t size, int flags, void *peer, void *length),
     (to, size, flags, peer, length))
READ(__recvfrom_chk, (void *to, size_t size, size_t room, int flags, void *peer, void *length),
     (to, size, room, flags, peer, length))
WRITE(write, (const void *from, size_t size), (from, size))
WRITE(pwrite, (const void *from, size_t size, long at), (from, size, at))
WRITE(pwrite64, (const void *from, size_t size, long at), (from, size, at))
WRITE(send, (const void *from, size_t size, int flags), (from, size, flags))
WRITE(sendto, (const void *from, size_t size, int flags, const void *peer, unsigned length),
      (from, size, flags, peer, length))
SCATTERED(readv, TRANSFER_READ, (const void *parts, int count), (parts, count))
SCATTERED(preadv, TRANSFER_READ, (const void *parts, int count, long at), (parts, count, at))
SCATTERED(preadv64, TRANSFER_READ, (const void *parts, int count, long at), (parts, count, at))
SCATTERED(writev, TRANSFER_WRITE, (const void *parts, int count), (parts, count))
SCATTERED(pwritev, TRANSFER_WRITE, (const void *parts, int count, long at), (parts, count, at))
SCATTERED(pwritev64, TRANSFER_WRITE, (const void *parts, int count, long at), (parts, count, at))
MESSAGE(sendmsg, TRANSFER_WRITE)

/* It may return the length of a datagram that did not fit. */
STAND_IN(long, recvmsg, (int file, struct msghdr *message, int flags)) {
  struct file_call call;
  file_begin(&call, file, TRANSFER_READ, true);
  long bytes = REAL(recvmsg)(file, message, flags), room = 0;
  for (size_t i = 0; bytes > 0 && i < message->msg_iovlen; i++)
    room += (long)message->msg_iov[i].iov_len;
  file_end_scattered(&call, room ? message->msg_iov : NULL, bytes < room ? bytes : room);
  return bytes;
}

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
    file_opening(&call, (flags & O_ACCMODE) == O_RDONLY ? TRANSFER_READ : TRANSFER_WRITE);         \
    int file = REAL(name)(UNWRAP arguments, flags, mode);                                          \
    file_opened(&call, file, CALLER);                                                              \
    return file;                                                                                   \
  }

OPEN(open, (const char *path), (path))
OPEN(open64, (const char *path), (path))
OPEN(openat, (int folder, const char *path), (folder, path))
OPEN(openat64, (int folder, const char *path), (folder, path))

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
#if __GLIBC_PREREQ(2, 34)
FORGET(close_range, first, last, (unsigned first, unsigned last, int flags), (first, last, flags))

STAND_IN(void, closefrom, (int first)) {
  REAL(closefrom)(first);
  files_forget(first > 0 ? (unsigned)first : 0, ~0U);
}
#endif

STAND_IN(int, closedir, (void *folder)) {
  int file = folder ? dirfd(folder) : -1;
  int result = REAL(closedir)(folder);
  files_forget((unsigned)file, (unsigned)file);
  return result;
}
