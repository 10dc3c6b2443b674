/* Gives each item of a statement its bytes, and the time that the library takes over it. Most items
 * are too short to time, so that is the time of the samples and the system calls that fall in them.
 */
#include "maprt/events/statements.h"

#include "maprt/events/file_patterns.h"
#include "maprt/memory/arrays.h"
#include "maprt/thread/budget.h"
#include "maprt/unwind/callers.h"

/* With its look-up, a run of guesses has a prime length, so as to keep out of step with loops. */
enum { CALLS_BEFORE_GUESSING = 1024, GUESSES_IN_A_ROW = 60 };

_Thread_local struct statement statement;
_Thread_local struct item_site item_sites[1 << ITEM_SITE_BITS];

static void aim_statement(int descriptor) {
  struct file_call call;
  file_begin(&call, descriptor, statement.kind, false);
  struct file_unit *unit = statement.unit = call.is_measured ? file_unit_of(descriptor) : NULL;
  if (!unit) return;
  statement.file = call.transfer.object;
  POKE(unit->name, statement.file);
  POKE(unit->is_used, true);
  POKE(unit->number, statement.number);
  POKE(unit->form, (uint8_t)statement.form);
}

void statement_find_unit(void) { aim_statement(file_descriptor_of_unit(statement.number)); }

void statement_notice_opening(void) {
  if (file_latest_opened >= 0)
    aim_statement(file_connect_unit(statement.number));
  else if (!statement.unit)
    statement_find_unit();
}

static OUT_OF_LINE struct segment_record *find_item(struct thread *thread) {
  return records_find(&thread->records,
                      (struct segment_record){RECORD_TRANSFER, .transfer_kind = statement.kind,
                                              .node = statement.node, .context = statement.context,
                                              .object = statement.file,
                                              .file_pattern = file_pattern_of(statement.file),
                                              .transfer.form = statement.form});
}

static bool writes_unformatted(void) {
  return statement.kind == TRANSFER_WRITE && statement.form == FILE_BYTES_OF_ITEMS;
}

struct segment_record *statement_look_up_item(struct item_site *site, uintptr_t code,
                                              uintptr_t address, uint64_t size) {
  ENTERED thread = runtime_enter();
  if (!thread) return NULL;
  if (!statement.is_unwound) statement.node = callers_node(thread);
  statement.is_unwound = statement.is_counted = true;
  uint32_t context = statement.context = arrays_find_buffer(thread, address);
  if (writes_unformatted()) POKE(statement.unit->handed, statement.unit->handed + size);
  if (is_paused()) return NULL;
  struct segment_record *record = site->record;
  /* The index of records takes as long as the library does over an unformatted element. */
  if (UNLIKELY(!item_site_is_current(site, code) || record->context != context ||
               record->node != statement.node ||
               record->file_pattern != file_pattern_of(statement.file))) {
    if (!(record = find_item(thread))) return NULL;
    *site = (struct item_site){code, .record = record, .process = segment->pid};
  }
  record->transfer.calls++;
  record->transfer.bytes += size;
  site->address = address;
  if (statement.form == FILE_BYTES_OF_TEXT_ITEMS && size <= LARGEST_GUESSED_ITEM &&
      record->transfer.calls >= CALLS_BEFORE_GUESSING && !budget_is_exact())
    site->guesses = GUESSES_IN_A_ROW;
  return record;
}

/* Of `most` bytes, those that items have counted and no system call has moved yet. */
static uint64_t unwritten_of(const struct file_unit *unit, uint64_t most) {
  int64_t unwritten = (int64_t)(PEEK(unit->handed) - PEEK(unit->written));
  return unwritten > 0 ? lesser((uint64_t)unwritten, most) : 0;
}

void statement_take_back(struct segment_record *item, uint64_t size) {
  if (statement.unit && writes_unformatted()) {
    size = unwritten_of(statement.unit, size);
    POKE(statement.unit->handed, statement.unit->handed - size);
  }
  if (item) item->transfer.bytes -= size;
}

/* The timeline and the trace have had this time already. */
void statement_pay(void) {
  ENTERED thread = statement.unit ? runtime_enter() : NULL;
  if (thread && !statement.node) statement.node = callers_node(thread);
  struct segment_record *record = thread && !is_paused() ? find_item(thread) : NULL;
  if (record) {
    record->transfer.calls += !statement.is_counted;
    record->transfer.time += statement.owed_time;
    record->transfer.system_calls += statement.owed_system_calls;
  }
  statement.owed_time = statement.owed_system_calls = 0;
}

static bool is_measuring(void) { return statement.is_running && statement.unit; }

bool statement_takes_sample(uint64_t time) {
  if (is_measuring()) statement.owed_time += time;
  return is_measuring();
}

/* The bytes are only for the trace. */
static struct segment_record *add_time(struct transfer transfer) {
  transfer.is_time_only = true;
  struct segment_record *record = call_record_transfer(transfer);
  if (record) record->transfer.bytes -= transfer.bytes;
  return record;
}

/* A long item pays as it goes, for the sake of a run that is watched or killed. */
static void add_to_statement(uint32_t node, uint64_t time, uint64_t bytes, uint64_t system_calls) {
  if (!statement.node) statement.node = node;
  struct segment_record *record = add_time((struct transfer){
      statement.kind, statement.node, .context = statement.context, .object = statement.file,
      .form = statement.form, .bytes = bytes, .time = time});
  if (!record) return;
  record->transfer.time -= time;
  statement.owed_time += time;
  statement.owed_system_calls += system_calls;
  if (statement.is_counted) statement_pay();
}

/* The library's thread for asynchronous statements moves a large array straight from its place. */
static uint32_t users_context(const void *buffer) {
  uint32_t context = call_context(buffer);
  ENTERED thread = runtime_enter();
  return thread && context != context_of_allocation(0) ? context : 0;
}

/* Of a system call's bytes, those that are not in the records of items. As with `fread`, what is
 * read ahead of unformatted items does not count. */
static uint64_t beyond_items(struct file_unit *unit, enum transfer_kind kind, uint64_t bytes) {
  if (PEEK(unit->form) != FILE_BYTES_OF_ITEMS) return bytes;
  if (kind == TRANSFER_READ) return 0;
  uint64_t counted = unwritten_of(unit, bytes);
  POKE(unit->written, unit->written + counted);
  return bytes - counted;
}

void statement_end_system_call(struct file_call *call, const void *buffer, long bytes) {
  struct file_unit *unit = file_unit_of(call->descriptor);
  if (!call->is_timed ||
      (!PEEK(unit->is_used) && !(statement.is_running && call->descriptor == file_latest_opened))) {
    file_end(call, buffer, bytes);
    return;
  }
  file_advance(call, bytes);
  struct transfer transfer = call->transfer;
  transfer.time = call_end(&call->call);
  transfer.node = call->call.node;
  transfer.bytes = bytes > 0 ? (uint64_t)bytes : 0;
  if (statement.is_running) statement_notice_opening();
  if (is_measuring() && unit == statement.unit) {
    add_to_statement(transfer.node, transfer.time, transfer.bytes, 1);
  } else {
    transfer.context = users_context(buffer);
    struct segment_record *record = add_time(transfer);
    if (record) record->transfer.system_calls++;
  }
  struct transfer rest = {transfer.kind, transfer.node, .object = transfer.object,
                          .is_time_only = true,
                          .bytes = beyond_items(unit, transfer.kind, transfer.bytes)};
  if (PEEK(unit->form) == FILE_BYTES_OF_TEXT_ITEMS) rest.form = FILE_BYTES_OF_TEXT;
  if (rest.bytes) call_record_transfer(rest);
}

void statement_end_wait(const struct call *call) {
  if (is_measuring())
    add_to_statement(call->node, call_end(call), 0, 0);
  else
    call_end_sleep(call);
}
