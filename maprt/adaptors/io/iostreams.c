/* Stands in for the two members of libstdc++'s basic_filebuf<char> through which blocks pass, to
 * see the program's array rather than the stream's buffer. Their object's layout is fixed by the
 * library's ABI. String streams never come here, and the standard streams go through stdio. */
#include "maprt/adaptors/io/iostreams.h"

#include "maprt/binding/interpose.h"
#include "maprt/events/files.h"

#include <dlfcn.h>
#include <errno.h>

struct filebuf {
  const void *members;
  char *get_begin, *get_next, *get_end;
  char *put_begin, *put_next, *put_end;
  void *locale;
  pthread_mutex_t lock;
  FILE *file;
};

typedef long block_function(struct filebuf *buffer, char *data, long size);

static _Thread_local bool is_getting;

/* The library may be one that only a plugin can see. */
static SLOW_PATH void *find_privately(const char *name, const struct filebuf *buffer) {
  int saved_errno = errno;
  Dl_info info;
  void *symbol = interpose_find_in("libstdc++.so.6", name);
  if (!symbol && dladdr(buffer->members, &info)) symbol = interpose_find_in(info.dli_fname, name);
  if (dladdr(symbol, &info)) interpose_find_in(info.dli_fname, name);
  errno = saved_errno;
  return symbol;
}

static block_function *find(struct hidden_definition *definition, const struct filebuf *buffer) {
  void *address = interpose_address(definition);
  if (UNLIKELY(!address)) {
    address = find_privately(definition->name, buffer);
    STORE(definition->address, address);
  }
  return (block_function *)address;
}

/* An unbuffered one has room for a single character. */
static uint16_t buffering_of(const char *begin, const char *end) {
  return end - begin > 1 ? RECORD_BUFFERED : RECORD_UNBUFFERED;
}

static long put_block(block_function *real, struct filebuf *buffer, char *data, long size) {
  long before = buffer->put_next - buffer->put_begin;
  struct file_call call;
  /* A large block goes straight to the file, though there is room for it. */
  enum { DIRECT_SIZE = 1024 };
  file_begin(&call, file_descriptor_of(buffer->file), TRANSFER_WRITE,
             size >= DIRECT_SIZE || size >= buffer->put_end - buffer->put_next);
  unsigned made = file_system_calls;
  long bytes = real(buffer, data, size);
  call.system_calls = file_system_calls - made;
  call.transfer.flags = buffering_of(buffer->put_begin, buffer->put_end);
  file_end_buffered_write(&call, data, bytes, before, buffer->put_next - buffer->put_begin);
  return bytes;
}

static long get_block(block_function *real, struct filebuf *buffer, char *data, long size) {
  long before = buffer->get_end - buffer->get_next;
  struct file_call call;
  file_begin(&call, file_descriptor_of(buffer->file), TRANSFER_READ, size > before);
  is_getting = call.is_timed;
  unsigned made = file_system_calls;
  long bytes = real(buffer, data, size);
  call.system_calls = file_system_calls - made;
  is_getting = false;
  call.transfer.flags = buffering_of(buffer->get_begin, buffer->get_end);
  file_end_buffered_read(&call, data, bytes, before, buffer->get_end - buffer->get_next);
  return bytes;
}

#define MEMBER(name, move)                                                                         \
  STAND_IN(long, name, (struct filebuf * buffer, char *data, long size)) {                         \
    return move(find(&hidden_##name, buffer), buffer, data, size);                                 \
  }

MEMBER(_ZNSt13basic_filebufIcSt11char_traitsIcEE6xsputnEPKcl, put_block)
MEMBER(_ZNSt13basic_filebufIcSt11char_traitsIcEE6xsgetnEPcl, get_block)

void iostreams_notice_failure(void) {
  if (!is_getting || errno == EINTR) return;
  is_getting = false;
  call_abandon();
}
