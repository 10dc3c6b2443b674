/* Names descriptors, and turns calls on them into transfers. */
#include "maprt/events/files.h"

#include "maprt/events/file_patterns.h"
#include "maprt/os/images.h"
#include "maprt/team/team.h"
#include "maprt/thread/pauses.h"
#include "maprt/unwind/callers.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { KEPT_DESCRIPTORS = 1 << 16 };

static struct file {
  uint32_t name;
  bool is_named;
  bool is_foreign;   /* an OpenMP runtime's own */
  bool is_stored;    /* it has offsets, and the same bytes are there each time */
  bool is_placed;    /* `position` is known */
  uint8_t direction; /* of the latest call, for one that has none of its own */
  uint32_t counted;  /* bytes that are in a stream's buffer, and in a record already */
  int32_t reader;    /* the process whose record `latest_read` is */
  uint64_t position;
  uint64_t seek_time; /* which is for the call that follows */
  struct segment_record *latest_read;
  struct file_unit unit;
} files[KEPT_DESCRIPTORS];
static uint64_t highest_known, forgettings;

_Thread_local unsigned file_system_calls;
_Thread_local int file_latest_opened;

static _Thread_local struct {
  const FILE *stream;
  struct segment_record *record;
  uint64_t forgettings;
  int32_t process;
} latest_character;

/* One beyond the table is named afresh each time. */
static struct file *file_of(int descriptor) {
  static _Thread_local struct file spare;
  if (LIKELY((unsigned)descriptor < KEPT_DESCRIPTORS)) return &files[descriptor];
  spare = (struct file){0};
  return &spare;
}

const char *file_description(int descriptor, char *target, size_t length) {
  static const char *const standard[] = {"<stdin>", "<stdout>", "<stderr>"};
  static const char deleted[] = " (deleted)";
  target[length] = '\0';
  if (length >= sizeof deleted && strcmp(target + length - strlen(deleted), deleted) == 0)
    target[length - strlen(deleted)] = '\0';
  bool is_path = target[0] == '/';
  if (descriptor <= 2 && (!is_path || text_after(target, "/dev/"))) return standard[descriptor];
  if (is_path) return target;
  if (text_after(target, "pipe:")) return "<pipe>";
  return text_after(target, "socket:") ? "<socket>" : "<other>";
}

static SLOW_PATH void name_file(struct file *file, int descriptor) {
  char path[sizeof "/proc/self/fd/2147483647"], target[sizeof((struct segment_name *)0)->text];
  text_format(path, TEXT_END(path), "/proc/self/fd/%u", (unsigned)descriptor);
  long length = system_read_link(path, target, sizeof target - 1);
  raise_to(&highest_known, (uint64_t)descriptor);
  const char *name = file_description(descriptor, target, length > 0 ? length : 0);
  file->name = call_name(NAME_FILE, name, 0);
  file->is_stored = *name == '/' && !text_after(name, "/proc/") && !text_after(name, "/sys/") &&
                    (!text_after(name, "/dev/") || text_after(name, "/dev/shm/"));
  STORE(file->is_named, length > 0);
}

static void aim(struct file_call *call, int descriptor) {
  struct file *file = file_of(descriptor);
  if (UNLIKELY(!LOAD(file->is_named))) name_file(file, descriptor);
  if (file->direction != call->transfer.kind) file->direction = (uint8_t)call->transfer.kind;
  call->descriptor = descriptor;
  call->transfer.object = file->name;
}

void file_begin(struct file_call *call, int descriptor, enum transfer_kind kind, bool may_block) {
  call->is_measured = descriptor >= 0 && call_is_wanted() && !file_of(descriptor)->is_foreign;
  call->descriptor = descriptor;
  call->system_calls = 0;
  call->offset = -1;
  call->transfer = (struct transfer){.kind = kind};
  if (call->is_measured) aim(call, descriptor);
  call->is_timed = call->is_measured && may_block && call_begin(&call->call);
}

void file_begin_direct(struct file_call *call, int descriptor, enum transfer_kind kind) {
  file_begin(call, descriptor, kind, true);
  call->system_calls = 1;
  file_system_calls++;
}

static bool stop(struct file_call *call) {
  if (!call->is_measured) return false;
  call->transfer.time = call->is_timed ? call_end(&call->call) : 0;
  call->transfer.node = call->is_timed ? call->call.node : call_node();
  call->is_timed = false;
  return true;
}

/* What follows the first part of a call is not another call. */
static struct segment_record *add_part(struct file_call *call, const void *buffer, uint64_t bytes) {
  struct file *file = file_of(call->descriptor);
  if (UNLIKELY(file->seek_time)) {
    call->transfer.time += file->seek_time;
    file->seek_time = 0;
  }
  call->transfer.buffer = buffer;
  call->transfer.bytes = bytes;
  struct segment_record *record = call_record_transfer(call->transfer);
  if (record) record->transfer.system_calls += call->system_calls;
  call->system_calls = 0;
  call->transfer.is_time_only = true;
  call->transfer.time = 0;
  return record;
}

static void note_read(struct file *file, struct segment_record *record) {
  file->latest_read = record;
  file->reader = segment->pid;
}

static uint64_t uncounted(struct file *file, uint64_t bytes) {
  if (LIKELY(!file->counted)) return bytes;
  uint64_t counted = lesser(file->counted, bytes);
  file->counted -= (uint32_t)counted;
  return bytes - counted;
}

void file_advance(struct file_call *call, long bytes) {
  struct file *file = file_of(call->descriptor);
  if (bytes <= 0 || !file->is_stored || (call->offset < 0 && !file->is_placed)) return;
  uint64_t start = call->offset < 0 ? file->position : (uint64_t)call->offset;
  if (call->offset < 0) file->position = start + (uint64_t)bytes;
  file_pattern_note(file->name, call->transfer.kind, start, (uint64_t)bytes);
}

void file_seek(int descriptor, long position) {
  struct file *file = file_of(descriptor);
  raise_to(&highest_known, (uint64_t)descriptor);
  file->is_placed = position >= 0;
  file->position = (uint64_t)position;
}

void file_end_seek(struct file_call *call) {
  if (call->is_timed) file_of(call->descriptor)->seek_time += call_end(&call->call);
}

void file_end(struct file_call *call, const void *buffer, long bytes) {
  file_advance(call, bytes);
  if (!stop(call)) return;
  struct file *file = file_of(call->descriptor);
  uint64_t moved = bytes > 0 ? (uint64_t)bytes : 0;
  if (call->transfer.kind == TRANSFER_READ)
    note_read(file, add_part(call, buffer, moved));
  else
    add_part(call, buffer, uncounted(file, moved));
}

void file_end_character(struct file_call *call, const FILE *stream, long bytes) {
  if (!stop(call)) return;
  file_advance(call, bytes);
  latest_character.stream = NULL;
  latest_character.record = add_part(call, NULL, (uint64_t)bytes);
  latest_character.forgettings = LOAD(forgettings);
  latest_character.process = segment->pid;
  if (latest_character.record) latest_character.stream = stream;
}

bool file_count_character(const FILE *stream) {
  if (stream != latest_character.stream || latest_character.forgettings != LOAD(forgettings))
    return false;
  ENTERED thread = runtime_enter();
  if (!thread) return false;
  struct segment_record *record = latest_character.record;
  bool is_alike = latest_character.process == segment->pid &&
                  team_of(thread)->activity == WORKING && !is_paused() &&
                  record->node == callers_node(thread);
  if (is_alike) {
    record->transfer.calls++;
    record->transfer.bytes++;
  }
  return is_alike;
}

void file_add_characters(int descriptor, enum transfer_kind kind, uint64_t count) {
  struct file_call call;
  file_begin(&call, descriptor, kind, false);
  call.transfer.flags = RECORD_BUFFERED;
  if (!stop(&call)) return;
  file_advance(&call, (long)count);
  struct segment_record *record = add_part(&call, NULL, count);
  if (record) record->transfer.calls += count - 1;
}

void file_end_scattered(struct file_call *call, const struct iovec *parts, long bytes) {
  file_advance(call, bytes);
  if (!stop(call)) return;
  if (bytes <= 0) add_part(call, NULL, 0);
  uint64_t time = call->transfer.time;
  for (; bytes > 0; parts++) {
    uint64_t size = lesser(parts->iov_len, (uint64_t)bytes);
    if (!size) continue;
    call->transfer.time = (uint64_t)((double)time * ((double)size / (double)bytes));
    time -= call->transfer.time;
    bytes -= (long)size;
    add_part(call, parts->iov_base, size);
  }
}

void file_end_empty(struct file_call *call) {
  if (!call->is_timed || !stop(call)) return;
  call->transfer.is_time_only = true;
  add_part(call, NULL, 0);
}

void file_end_buffered_write(struct file_call *call, const void *buffer, long bytes, long before,
                             long after) {
  if (!stop(call)) return;
  struct file *file = file_of(call->descriptor);
  /* `<<` hands over its text in fragments, which are not the program's calls. */
  call->transfer.context = call_context(buffer);
  call->transfer.is_time_only = !call->transfer.context && !call->system_calls;
  add_part(call, NULL, (uint64_t)bytes);
  call->transfer.context = 0;
  /* Single characters get into the buffer unseen. */
  if (before > file->counted) add_part(call, NULL, (uint64_t)before - file->counted);
  file->counted = (uint32_t)after;
}

void file_end_buffered_read(struct file_call *call, const void *buffer, long bytes, long before,
                            long after) {
  if (!stop(call)) return;
  struct file *file = file_of(call->descriptor);
  struct segment_record *ahead = file->reader == segment->pid ? file->latest_read : NULL;
  /* What was read ahead turns out to be this array's. */
  if (ahead)
    ADD(ahead->transfer.bytes,
        -lesser(lesser((uint64_t)before, (uint64_t)bytes), ahead->transfer.bytes));
  add_part(call, buffer, (uint64_t)bytes);
  if (bytes > before) note_read(file, after ? add_part(call, NULL, (uint64_t)after) : NULL);
}

int file_descriptor_of(FILE *stream) {
  int saved_errno = errno;
  int descriptor = stream ? fileno_unlocked(stream) : -1;
  errno = saved_errno;
  return descriptor;
}

struct file_unit *file_unit_of(int descriptor) { return &file_of(descriptor)->unit; }

static bool serves_unit(int descriptor, int number) {
  return PEEK(files[descriptor].unit.is_connected) && PEEK(files[descriptor].unit.number) == number;
}

int file_descriptor_of_unit(int number) {
  enum { GUESSES = 256, ERROR_UNIT = 0, INPUT_UNIT = 5, OUTPUT_UNIT = 6 };
  static int guesses[GUESSES];
  int *guess = &guesses[(unsigned)number % GUESSES], descriptor = PEEK(*guess);
  if (LIKELY(serves_unit(descriptor, number))) return descriptor;
  for (descriptor = (int)lesser(LOAD(highest_known), KEPT_DESCRIPTORS - 1); descriptor >= 0;
       descriptor--) {
    if (!serves_unit(descriptor, number)) continue;
    POKE(*guess, descriptor);
    return descriptor;
  }
  if (number == INPUT_UNIT) return STDIN_FILENO;
  if (number == OUTPUT_UNIT) return STDOUT_FILENO;
  return number == ERROR_UNIT ? STDERR_FILENO : -1;
}

int file_connect_unit(int number) {
  int descriptor = file_latest_opened;
  file_latest_opened = -1;
  /* The library closes a standard descriptor that it is given, and uses a copy. */
  if (descriptor < 0 || !file_of(descriptor)->is_named) return -1;
  /* It keeps those open, when their units are given other files. */
  for (int standard = 0; standard <= STDERR_FILENO; standard++)
    if (PEEK(files[standard].unit.number) == number) POKE(files[standard].unit.is_used, false);
  files[descriptor].unit = (struct file_unit){.number = number, .is_connected = true};
  return descriptor;
}

void files_forget(unsigned first, unsigned last) {
  ADD(forgettings, 1);
  last = (unsigned)lesser(lesser(last, KEPT_DESCRIPTORS - 1), LOAD(highest_known));
  for (unsigned descriptor = first; descriptor <= last; descriptor++)
    files[descriptor] = (struct file){0};
}

void files_advise(uint64_t inode, int advice) {
  for (uint64_t descriptor = 0; descriptor <= lesser(LOAD(highest_known), KEPT_DESCRIPTORS - 1);
       descriptor++) {
    struct stat status = {0};
    if (files[descriptor].is_stored &&
        !system_call(SYS_fstat, (long)descriptor, (long)&status, 0, 0) && status.st_ino == inode)
      system_call(SYS_fadvise64, (long)descriptor, 0, 0, advice);
  }
}

void file_mapped(int descriptor, const void *begin) {
  struct file_call call;
  file_begin(&call, descriptor, TRANSFER_READ, false);
  if (!stop(&call) || !file_of(descriptor)->is_stored) return;
  call.transfer.kind = TRANSFER_MAP;
  call.transfer.buffer = begin;
  call_record_transfer(call.transfer);
}

void file_opening(struct file_call *call, enum transfer_kind kind) {
  call->transfer = (struct transfer){.kind = kind, .is_time_only = true};
  call->system_calls = 0;
  call->is_measured = call->is_timed = call_begin(&call->call);
}

void file_opened(struct file_call *call, int descriptor, const void *caller) {
  file_latest_opened = descriptor;
  files_forget((unsigned)descriptor, (unsigned)descriptor);
  if (!call->is_timed) return;
  stop(call);
  if (descriptor >= 0 && images_role_of((uintptr_t)caller) == IMAGE_SYSTEM) {
    raise_to(&highest_known, (uint64_t)descriptor);
    file_of(descriptor)->is_foreign = true;
  } else if (descriptor >= 0) {
    aim(call, descriptor);
    file_seek(descriptor, 0);
    add_part(call, NULL, 0);
  }
}

/* It is forgotten twice, since another thread may be given the number before the call returns. */
void file_closing(struct file_call *call, int descriptor) {
  file_begin(call, file_of(descriptor)->is_named ? descriptor : -1, file_of(descriptor)->direction,
             true);
  call->descriptor = descriptor;
  files_forget((unsigned)descriptor, (unsigned)descriptor);
}

void file_closed(struct file_call *call) {
  files_forget((unsigned)call->descriptor, (unsigned)call->descriptor);
  file_end_empty(call);
}
