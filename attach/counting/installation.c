/* The program runs on meanwhile, so each write leaves it sound, and no pointer is changed that a
 * thread could be about to call. */
#include "attach/counting/installation.h"

#include "attach/target/binaries.h"
#include "attach/target/memory.h"
#include "instrumenter/wrapper/system/proc.h"
#include "maprt/sas/slots.h"
#include "maprt/segment/segment.h"
#include "nvmodel/containers/for_each.h"

#include <unistd.h>

#define WRITE_MEMBER(address, type, member, value)                                                 \
  write_word((address) + offsetof(type, member), value)

enum { CODE_ALIGNMENT = 16 };

static uint64_t stub, word;

static bool write_word(uint64_t address, uint64_t value) {
  uint64_t present;
  return memory_read_afresh(address, &present, sizeof present) &&
         (present == value || memory_write(address, &value, sizeof value));
}

/* The last bytes of a page in which one of the binary's segments ends. Zero if there are too few.
 */
static uint64_t unused_bytes(const struct binary *binary, unsigned access, size_t size) {
  if (!binary) return 0;
  FOR_EACH_SEGMENT(header, &binary->info, PT_LOAD) {
    uint64_t end = dynamic_span(&binary->info, header).end;
    uint64_t place = (((end + SYSTEM_PAGE - 1) & -(uint64_t)SYSTEM_PAGE) - size) & -CODE_ALIGNMENT;
    bool is_last = access != PF_W || end == binary->entry.end;
    if (header->p_flags & access && place >= end && is_last) return place;
  }
  return 0;
}

/* Each is in a binary that stays loaded. The loader and the heap use the ends of the others' data.
 */
static bool find_places(size_t stub_size) {
  const struct binary *libc = binary_named("libc.so.6");
  if (!libc) libc = binary_named("libc-2.");
  const struct binary *homes[] = {libc, binary_named("ld-linux"), binaries->pdata[0]};
  for (size_t i = 0; i < G_N_ELEMENTS(homes) && !stub; i++)
    stub = unused_bytes(homes[i], PF_X, stub_size);
  word = unused_bytes(libc, PF_W, sizeof word);
  return stub && word;
}

static long filters_of(int pid) {
  g_autofree char *status = proc_read(pid, "status", NULL);
  const char *line = status ? strstr(status, "\nSeccomp_filters:") : NULL;
  if (!line && status) line = strstr(status, "\nSeccomp:");
  return line ? strtol(strchr(line, ':') + 1, NULL, 10) : 0;
}

static bool is_still_loaded(const struct loaded_unit *unit) {
  struct __parlance_unit now;
  return memory_read_afresh(unit->address, &now, sizeof now) && now.id == unit->header.id;
}

/* One that could never leave its probed copy stays closed. */
static bool may_open(uint32_t check) { return !(slot_traits[check] & __parlance_trait_only_exact); }

static void open_checks(const struct loaded_unit *unit) {
  size_t count = unit->header.check_count;
  g_autofree struct __parlance_check *checks = g_new(struct __parlance_check, count + 1);
  for (uint32_t i = 0, id = unit->first_slot + unit->header.slot_count; i < count; i++, id++)
    checks[i] = (struct __parlance_check){may_open(id) ? FIRST_COUNTDOWN : 0, id};
  memory_write((uintptr_t)unit->header.checks, checks, count * sizeof *checks);
}

/* Only those that count: a call's sentence is not kept. An open slot must have its id already. */
static void open_slots(const struct loaded_unit *unit) {
  size_t count = unit->header.slot_count;
  g_autofree struct __parlance_slot *slots = g_new(struct __parlance_slot, count + 1);
  for (uint32_t i = 0; i < count; i++) slots[i] = (struct __parlance_slot){0, unit->first_slot + i};
  memory_write((uintptr_t)unit->header.slots, slots, count * sizeof *slots);
  for (uint32_t i = 0; i < count; i++)
    slots[i].state = !unit->tables->slots[i].call && !unit->tables->slots[i].declared;
  memory_write((uintptr_t)unit->header.slots, slots, count * sizeof *slots);
}

static void list_checks(const struct loaded_unit *unit) {
  static struct series entries = {.kind = CHUNK_CHECKS, .entry_size = sizeof(struct segment_check)};
  for (uint32_t i = 0, id = unit->first_slot + unit->header.slot_count;
       i < unit->header.check_count; i++, id++)
    series_add(&entries, &(struct segment_check){id, !may_open(id)});
}

#define FOR_EACH_UNIT(unit)                                                                        \
  for (unsigned i_ = 0; i_ < binaries->len; i_++)                                                  \
  FOR_EACH(const struct loaded_unit, unit, ((struct binary *)binaries->pdata[i_])->units)

static bool lead_to_stub(const struct loaded_unit *unit) {
  uint64_t shift = stub - (uintptr_t)__start_agent_stub;
  return is_still_loaded(unit) &&
         WRITE_MEMBER(unit->address, struct __parlance_unit, check,
                      (uintptr_t)stub_check_portable + shift) &&
         WRITE_MEMBER(unit->address, struct __parlance_unit, preserving_check,
                      (uintptr_t)stub_check_preserving + shift);
}

static bool lead_to_agent(const struct loaded_unit *unit, uint64_t memory) {
  uint64_t shift = memory - (uintptr_t)__start_agent_code;
  return lead_to_stub(unit) &&
         WRITE_MEMBER(unit->address, struct __parlance_unit, tallies, SPARE_BYTES_OFFSET) &&
         WRITE_MEMBER(unit->address, struct __parlance_unit, request,
                      (uintptr_t)agent_request_portable + shift) &&
         WRITE_MEMBER(unit->address, struct __parlance_unit, preserving_request,
                      (uintptr_t)agent_request_preserving + shift);
}

/* Whether another build of Parlance has been there. */
static bool has_other_stub(const GByteArray *ours) {
  g_autofree char *present = g_malloc(ours->len);
  bool is_in_use = false;
  FOR_EACH_UNIT(unit) { is_in_use |= unit->header.check != NULL; }
  return is_in_use && (!memory_read_afresh(stub, present, ours->len) ||
                       memcmp(present, ours->data, ours->len) != 0);
}

enum installation installation_begin(void) {
  g_autoptr(GByteArray) code = g_byte_array_new();
  g_byte_array_append(code, (const uint8_t *)__start_agent_stub,
                      __stop_agent_stub - __start_agent_stub);
  FOR_EACH_UNIT(unit) { list_checks(unit); }
  /* A filter of the program's own may kill it for mapping code. */
  if (!memory_claim() || filters_of(target_pid) > filters_of(getpid()) ||
      !find_places(code->len + sizeof word))
    return INSTALLATION_FAILED;
  g_byte_array_append(code, (const uint8_t *)&word, sizeof word);
  if (has_other_stub(code) || !memory_write(stub, code->data, code->len))
    return INSTALLATION_FAILED;
  FOR_EACH_UNIT(unit) {
    if (lead_to_stub(unit)) open_checks(unit);
  }
  return INSTALLATION_PENDING;
}

static bool fill(uint64_t memory, uint64_t state) {
  size_t size = __stop_agent_code - __start_agent_code;
  g_autoptr(GBytes) code = g_bytes_new_static(__start_agent_code, size);
  uint64_t signature = g_bytes_hash(code) | 1, present = memory_word(state);
  if (present) return present == signature;
  return size <= SYSTEM_PAGE && memory_write(memory, __start_agent_code, size) &&
         WRITE_MEMBER(state, struct agent_state, check,
                      memory + ((uintptr_t)agent_check - (uintptr_t)__start_agent_code)) &&
         WRITE_MEMBER(state, struct agent_state, signature, signature);
}

enum installation installation_continue(struct agent_terms terms, uint64_t *state,
                                        uint64_t *logged) {
  memory_forget();
  uint64_t memory = memory_word(word);
  if (memory <= AGENT_IS_BEING_MAPPED) return INSTALLATION_PENDING;
  *state = memory + offsetof(struct agent_memory, state);
  if (memory == AGENT_WAS_REFUSED || !fill(memory, *state) ||
      !memory_write(*state + offsetof(struct agent_state, terms), &terms, sizeof terms))
    return INSTALLATION_FAILED;
  *logged = memory_word(*state + offsetof(struct agent_state, logged));
  FOR_EACH_UNIT(unit) {
    if (!lead_to_agent(unit, memory)) continue;
    open_checks(unit);
    open_slots(unit);
  }
  return INSTALLATION_DONE;
}
