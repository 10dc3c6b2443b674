/* A helper is a thread that starts in a library, and is never seen in the program's code. */
#include "nvmodel/merge/library_threads.h"

#include "format/libraries.h"
#include "nvmodel/attribution/thread_work.h"
#include "nvmodel/containers/for_each.h"

#include <string.h>

static const double idle_share = 0.1;

/* These start threads for their callers, as `std::thread` does. */
static bool starts_callers_threads(const char *path) {
  static const char *const names[] = {"/libstdc++.", "/libc++.", "/libboost_thread", "/libglib-",
                                      "/libQt",      "/libSDL",  "/libpython",       "/libasan.",
                                      "/liblsan.",   NULL};
  return is_openmp_library(path) || starts_with_any(strrchr(path, '/'), names);
}

static const struct module *module_at(const struct process *process, uint64_t address) {
  return process_module_at(process, address, &address);
}

static bool is_programs_code(const struct process *process, uint64_t address) {
  const struct segment_module *program = (const void *)process->segment->modules->data;
  const struct module *module = module_at(process, address);
  return module &&
         (module_has_probes(module) || (address >= program->begin && address < program->end));
}

static bool starts_in_library(const struct process *process, const struct segment_thread *entry) {
  if (entry->routine == ROUTINE_UNSEEN) return entry->tid != process->segment->header.pid;
  const struct module *module = module_at(process, entry->routine);
  return module && !is_programs_code(process, entry->routine) &&
         !starts_callers_threads(module->path);
}

static bool shows_programs_code(const struct process *process, const struct segment_record *record,
                                const struct node *start) {
  /* Only the workers of an OpenMP team idle, whatever their library is called. */
  if (record->kind == RECORD_COUNT ||
      (record->kind == RECORD_WAIT && record->wait_kind == WAIT_IDLE))
    return true;
  if (record->kind == RECORD_SAMPLE && is_programs_code(process, record->sample.instruction))
    return true;
  for (const struct node *node = process_node(process, record->node); node && node != start;
       node = node->parent)
    if (node->slot || node->calls || is_programs_code(process, node->address)) return true;
  return false;
}

static bool is_yielding(const struct process *process, const struct segment_record *record) {
  uint64_t address;
  struct module *module = process_module_at(process, record->sample.instruction, &address);
  const char *symbol = module ? module_symbol_at(module, address) : NULL;
  return symbol && g_str_has_suffix(symbol, "sched_yield");
}

static bool is_rest(const struct process *process, const struct segment_record *record) {
  if (record->kind == RECORD_SAMPLE) return is_yielding(process, record);
  return record->kind == RECORD_WAIT &&
         (record->wait_kind == WAIT_SLEEP || record->wait_kind == WAIT_CONDITION ||
          record->wait_kind == WAIT_JOIN);
}

enum role { ROLE_PROGRAMS, ROLE_HELPER, ROLE_IDLE };

/* A library with lines or tables is the user's, and so is a thread of it that works. */
static enum role role_of(const struct process *process, const struct thread_work *thread,
                         uint64_t end_time) {
  const struct segment_thread *entry = thread->entry;
  if (!entry || !starts_in_library(process, entry)) return ROLE_PROGRAMS;
  const struct thread_record *records = (const void *)process->segment->records->data;
  double work = 0, yielding = 0;
  bool uses_arrays = false;
  for (unsigned i = thread->first_record; i < thread->end_record; i++) {
    const struct segment_record *record = &records[i].record;
    if (shows_programs_code(process, record, process_node(process, entry->node)))
      return ROLE_PROGRAMS;
    if (record->kind == RECORD_SAMPLE)
      *(is_yielding(process, record) ? &yielding : &work) += record->sample.time;
    if (record->kind == RECORD_SAMPLE || record->kind == RECORD_TRANSFER)
      uses_arrays |= record->context != 0;
  }
  double life = (entry->end_time ? entry->end_time : end_time) - entry->start_time;
  /* A thread that spins before it sleeps is in `sched_yield` for most of that time. */
  if (!uses_arrays && work <= MAX(idle_share * life, yielding)) return ROLE_IDLE;
  const struct place *start = process_find_place(process, entry->routine);
  return start && start->count && work > idle_share * life ? ROLE_PROGRAMS : ROLE_HELPER;
}

static enum role role_in(GHashTable *roles, uint32_t thread) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(roles, GUINT_TO_POINTER(thread)));
}

static void trim_records(const struct process *process, GHashTable *roles, GArray *records) {
  unsigned kept = 0;
  FOR_EACH(struct thread_record, each, records) {
    enum role role = role_in(roles, each->thread);
    if (role == ROLE_IDLE || (role == ROLE_HELPER && is_rest(process, &each->record))) continue;
    /* A helper that reads into no array is waiting to be woken. */
    if (role == ROLE_HELPER && each->record.kind == RECORD_TRANSFER && !each->record.context)
      each->record.transfer.time = 0;
    g_array_index(records, struct thread_record, kept++) = *each;
  }
  g_array_set_size(records, kept);
}

static void trim_threads(GHashTable *roles, GArray *threads) {
  unsigned kept = 0;
  FOR_EACH(struct segment_thread, entry, threads) {
    enum role role = role_in(roles, entry->id);
    entry->is_helper = role == ROLE_HELPER;
    if (entry->is_helper) entry->wait_start = 0;
    if (role != ROLE_IDLE) g_array_index(threads, struct segment_thread, kept++) = *entry;
  }
  g_array_set_size(threads, kept);
}

void library_threads_trim(const struct process *process, struct segment_file *segment,
                          uint64_t end_time) {
  g_autoptr(GArray) threads = list_threads(segment);
  g_autoptr(GHashTable) roles = g_hash_table_new(NULL, NULL);
  FOR_EACH(struct thread_work, thread, threads) {
    enum role role = role_of(process, thread, end_time);
    if (role) g_hash_table_insert(roles, GUINT_TO_POINTER(thread->id), GUINT_TO_POINTER(role));
  }
  if (g_hash_table_size(roles)) trim_records(process, roles, segment->records);
  trim_threads(roles, segment->threads);
}
