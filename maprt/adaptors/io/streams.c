/* Keeps a mark in each stream's buffer, up to which its bytes have been counted. */
#include "maprt/adaptors/io/streams.h"

#include "maprt/thread/thread.h"

/* glibc keeps these flags of a stream in a private header, but its ABI fixes them. */
enum { UNBUFFERED = 0x2, LINE_BUFFERED = 0x200, PUTTING = 0x800 };

enum {
  /* A scan that finds this much in the buffer is taken to refill it once at most. */
  LONGEST_SCAN = 128,
  ADVANCES_AT_ONCE = 32,
};

extern FILE *_IO_list_all;
extern void _IO_list_lock(void), _IO_list_unlock(void);

static struct mark {
  const FILE *stream;
  const char *at; /* null during a call */
} marks[KEPT_STREAMS];
bool streams_with_characters[KEPT_STREAMS];

static struct mark *mark_of(const FILE *stream) { return &marks[stream_index(stream)]; }

static const char *position_of(const FILE *stream) {
  return stream->_flags & PUTTING ? stream->_IO_write_ptr : stream->_IO_read_ptr;
}

static bool is_in_buffer(const FILE *stream, const char *at) {
  return at && at >= stream->_IO_buf_base && at <= stream->_IO_buf_end;
}

static size_t unread(const FILE *stream) {
  return (size_t)(stream->_IO_read_end - stream->_IO_read_ptr);
}

static size_t unwritten(const FILE *stream) {
  return stream->_flags & PUTTING ? (size_t)(stream->_IO_write_ptr - stream->_IO_write_base) : 0;
}

static void stream_mark(const FILE *stream) {
  struct mark *mark = mark_of(stream);
  POKE(mark->stream, stream);
  POKE(mark->at, position_of(stream));
}

/* What a stream has moved since its mark. */
struct advance {
  int descriptor;
  enum transfer_kind kind;
  long characters; /* negative if they were put back */
};

/* Takes the mark away. Where other threads may be in calls on the stream, what lies beyond the mark
 * is more likely theirs. */
static FAST_PATH struct advance take_advance(FILE *stream, bool is_alone) {
  struct mark *mark = mark_of(stream);
  const char *position = position_of(stream), *at = PEEK(mark->at);
  if (LIKELY(at == position) || PEEK(mark->stream) != stream ||
      !(is_alone || stream_has_characters(stream) || !thread_at(1))) {
    POKE(mark->at, NULL);
    return (struct advance){0};
  }
  if (!REPLACE(mark->at, &at, NULL) || !is_in_buffer(stream, at) ||
      !is_in_buffer(stream, position) || stream->_mode > 0)
    return (struct advance){0};
  return (struct advance){file_descriptor_of(stream),
                          stream->_flags & PUTTING ? TRANSFER_WRITE : TRANSFER_READ, position - at};
}

static void count_advance(struct advance advance) {
  file_add_characters(advance.descriptor, advance.kind, (uint64_t)advance.characters);
}

/* Returns how many bytes have been put back. */
static size_t catch_up(FILE *stream, bool is_alone) {
  struct advance advance = take_advance(stream, is_alone);
  if (advance.characters > 0) count_advance(advance);
  return advance.characters < 0 && advance.kind == TRANSFER_READ ? (size_t)-advance.characters : 0;
}

void stream_settle(FILE *stream) {
  if (stream && call_is_wanted()) catch_up(stream, false);
}

void stream_begin_seek(struct file_call *call, FILE *stream) {
  stream_settle(stream);
  file_begin(call, file_descriptor_of(stream),
             stream->_flags & PUTTING ? TRANSFER_WRITE : TRANSFER_READ, true);
}

/* glibc knows the descriptor's offset after a seek. */
void stream_end_seek(struct file_call *call, const FILE *stream) {
  file_end_seek(call);
  stream_mark(stream);
  if (call->descriptor >= 0) file_seek(call->descriptor, stream->_offset - (long)unread(stream));
}

void stream_begin_close(struct file_call *call, FILE *stream) {
  if (call_is_wanted()) catch_up(stream, true);
  POKE(mark_of(stream)->at, NULL);
  POKE(streams_with_characters[stream_index(stream)], false);
  file_closing(call, file_descriptor_of(stream));
  call->system_calls = unwritten(stream) > 0;
}

/* Returns a stream that has bytes to write out, or null. Counting waits until the list is unlocked,
 * since it may need the tables' lock, which a thread that forks holds while it waits for the list.
 */
static FILE *mark_all(bool catches_up) {
  if (!call_is_wanted()) return NULL;
  for (;;) {
    struct advance advances[ADVANCES_AT_ONCE];
    size_t count = 0;
    FILE *pending = NULL;
    _IO_list_lock();
    for (FILE *stream = _IO_list_all; stream && count < ADVANCES_AT_ONCE; stream = stream->_chain) {
      advances[count] = catches_up ? take_advance(stream, false) : (struct advance){0};
      count += advances[count].characters > 0;
      stream_mark(stream);
      if (unwritten(stream)) pending = stream;
    }
    _IO_list_unlock();
    for (size_t i = 0; i < count; i++) count_advance(advances[i]);
    if (count < ADVANCES_AT_ONCE) return pending;
  }
}

void streams_settle(void) { mark_all(true); }

static void begin(struct stream_call *call, FILE *stream, enum transfer_kind kind, bool may_block,
                  int unbuffered) {
  int descriptor = file_descriptor_of(stream);
  call->stream = stream;
  call->put_back = 0;
  if (descriptor >= 0 && call_is_wanted())
    call->put_back = catch_up(stream, false);
  else if (descriptor >= 0)
    POKE(mark_of(stream)->at, NULL);
  file_begin(&call->file, descriptor, kind, may_block);
  if (call->file.is_measured)
    call->file.transfer.flags = stream->_flags & unbuffered ? RECORD_UNBUFFERED : RECORD_BUFFERED;
}

/* glibc does not look at the stream of a call that moves nothing, so it may be null. */
void stream_begin_read(struct stream_call *call, FILE *stream, size_t most) {
  call->file.is_measured = false;
  if (!stream) return;
  call->held = unread(stream);
  begin(call, stream, TRANSFER_READ, call->held < most, UNBUFFERED);
}

/* A stream that is not fully buffered shows no room. */
void stream_begin_write(struct stream_call *call, FILE *stream, size_t most) {
  call->file.is_measured = false;
  if (!stream) return;
  call->held = unwritten(stream);
  bool has_room = stream->_IO_write_end > stream->_IO_write_ptr &&
                  (size_t)(stream->_IO_write_end - stream->_IO_write_ptr) >= most;
  begin(call, stream, TRANSFER_WRITE, !has_room, UNBUFFERED | LINE_BUFFERED);
}

/* Returns the bytes that are yet to be counted. A large call may make a system call more. */
static long end(struct stream_call *call, long bytes) {
  size_t moved = bytes > 0 ? (size_t)bytes : 0;
  stream_mark(call->stream);
  if (call->file.transfer.kind == TRANSFER_WRITE)
    call->file.system_calls += call->held + moved > unwritten(call->stream);
  else
    call->file.system_calls += moved > call->held;
  return (long)(moved - lesser(moved, call->put_back));
}

void stream_end_block(struct stream_call *call, const void *buffer, long bytes) {
  file_end(&call->file, buffer, end(call, bytes));
}

void stream_end_text(struct stream_call *call, const void *buffer, long bytes) {
  if (call->stream->_flags & UNBUFFERED && bytes > (long)call->held)
    call->file.system_calls = (unsigned)((size_t)bytes - call->held - 1);
  stream_end_block(call, buffer, bytes);
}

void stream_end_character(struct stream_call *call, long bytes) {
  file_end_character(&call->file, call->stream, end(call, bytes));
}

bool stream_count_character(const FILE *stream) {
  if (stream->_IO_write_ptr >= stream->_IO_write_end || !file_count_character(stream)) return false;
  struct mark *mark = mark_of(stream);
  const char *at = PEEK(mark->at);
  if (at) POKE(mark->at, at + 1);
  return true;
}

static long offset_of(const FILE *stream) {
  long end_of_buffer = system_call(SYS_lseek, stream->_fileno, 0, SEEK_CUR, 0);
  return end_of_buffer < 0 ? -1 : end_of_buffer - (long)unread(stream);
}

void stream_begin_scan(struct stream_call *call, FILE *stream) {
  stream_begin_read(call, stream, SIZE_MAX);
  if (!call->file.is_measured) return;
  call->next = stream->_IO_read_ptr;
  call->offset = call->held < LONGEST_SCAN && !(stream->_flags & PUTTING) ? offset_of(stream) : -1;
}

void stream_end_scan(struct stream_call *call) {
  if (!call->file.is_measured) return;
  const FILE *stream = call->stream;
  long bytes = stream->_IO_read_ptr - call->next;
  if (call->offset >= 0) {
    bytes = offset_of(stream) - call->offset;
  } else if (bytes < 0 || stream->_IO_read_end != call->next + call->held || !call->held) {
    bytes = (long)call->held + (stream->_IO_read_ptr - stream->_IO_read_base);
    /* A pipe's last part may have come and gone within the call. */
    if (!call->held && stream->_flags & _IO_EOF_SEEN) call->file.transfer.flags |= RECORD_ESTIMATED;
  }
  stream_end_text(call, NULL, bytes);
}

void stream_begin_flush(struct stream_call *call, FILE *stream) {
  call->flushes_all = !stream;
  if (!stream) stream = mark_all(true);
  call->file.is_measured = false;
  if (!stream) return;
  call->held = unwritten(stream);
  begin(call, stream, TRANSFER_WRITE, call->held > 0, UNBUFFERED | LINE_BUFFERED);
}

/* Another thread may have closed the stream that stood for all. */
void stream_end_flush(struct stream_call *call) {
  if (call->file.is_measured) {
    call->file.system_calls = call->held > 0;
    if (!call->flushes_all) stream_mark(call->stream);
    file_end_empty(&call->file);
  }
  if (call->flushes_all) mark_all(false);
}
