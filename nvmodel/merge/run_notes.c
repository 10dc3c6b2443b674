/* Words each shortcoming of a run, with its remedy. */
#include "nvmodel/merge/run_notes.h"

#include "nvmodel/containers/for_each.h"
#include "nvmodel/segments/changes.h"
#include "nvmodel/segments/settings.h"

#include <inttypes.h>

enum { SAMPLES_OF_A_SHORT_RUN = 20, MOST_LEVELS_TOLD = 6, LISTED_GAPS = 5 };

static void skip_to(struct ranks *ranks, uint32_t rank) {
  if (rank <= ranks->next) return;
  g_autoptr(GString) gap = g_string_new(ranks->gaps ? ", " : "");
  ranks->missing += rank - ranks->next;
  if (++ranks->gaps > LISTED_GAPS + 1) return;
  if (ranks->gaps > LISTED_GAPS)
    g_string_append(gap, "...");
  else if (rank - ranks->next == 1)
    g_string_append_printf(gap, "%u", ranks->next);
  else
    g_string_append_printf(gap, "%u-%u", ranks->next, rank - 1);
  g_strlcat(ranks->list, gap->str, sizeof ranks->list);
}

static void ranks_add(struct ranks *ranks, const struct segment_header *header) {
  if (header->rank < 0 || (uint32_t)header->rank >= header->rank_count) return;
  ranks->count = MAX(ranks->count, header->rank_count);
  skip_to(ranks, header->rank);
  ranks->next = header->rank + 1U;
}

/* Says whether any is missing. */
static bool ranks_note_missing(struct ranks *ranks, struct notes *notes) {
  skip_to(ranks, ranks->count);
  if (!ranks->missing) return false;
  notes_add(notes, NOTE_RANKS_MISSING,
            "The profile is partial: %u of %u ranks left no segment (rank%s %s); give all hosts a "
            "shared folder, or gather their segments for 'parlance merge'.",
            ranks->missing, ranks->count, ranks->missing == 1 ? "" : "s", ranks->list);
  return true;
}

static char *tell_levels(const struct segment_file *segment, uint64_t end_time) {
  GString *story = g_string_new(NULL);
  unsigned told = 0;
  FOR_EACH(const struct segment_change, change, segment->changes) {
    if (change->kind != ORDER_LEVEL || told > MOST_LEVELS_TOLD) continue;
    double seconds = seconds_into(segment, change_time(segment, change));
    g_autofree char *level = setting_of_level(change->after.number, change->after.text);
    if (!told++ && seconds > 0) g_string_append(story, "full from the start; ");
    if (told > MOST_LEVELS_TOLD)
      g_string_append(story, "more changes; ");
    else if (seconds > 0)
      g_string_append_printf(story, "%s from %.2f s; ", level, seconds);
    else
      g_string_append_printf(story, "%s from the start; ", level);
  }
  g_string_append_printf(story, "%.2f s in all", seconds_into(segment, end_time));
  return g_string_free(story, FALSE);
}

static void add_changes(struct run_tally *tally, const struct segment_file *segment,
                        uint64_t end_time) {
  unsigned levels = 0, others = 0;
  FOR_EACH(const struct segment_change, change, segment->changes) {
    levels += change->kind == ORDER_LEVEL;
    others += change->kind != ORDER_LEVEL && change->kind != ORDER_PHASE;
    tally->was_paused |= change->kind == ORDER_LEVEL && change->after.number == LEVEL_PAUSED;
  }
  tally->program_changes = MAX(tally->program_changes, others);
  if (levels <= tally->level_changes) return;
  tally->level_changes = levels;
  g_free(tally->levels);
  tally->levels = tell_levels(segment, end_time);
}

void run_tally_add(struct run_tally *tally, const struct segment_file *segment, uint64_t end_time) {
  const struct segment_header *header = &segment->header;
  tally->processes++;
  ranks_add(&tally->ranks, header);
  add_changes(tally, segment, end_time);
  tally->cut_short += segment_was_cut_short(segment) && !segment->is_damaged;
  tally->lacks_stalls |= !(header->flags & SEGMENT_MEASURES_STALLS);
  tally->lacks_waits |= (header->flags & SEGMENT_LACKS_WAITS) != 0;
  tally->is_attached |= (header->flags & SEGMENT_ATTACHED) != 0;
  tally->hides_kernel |= (header->flags & SEGMENT_HIDES_KERNEL) != 0;
  tally->lacks_counts |= (header->flags & SEGMENT_LACKS_COUNTS) != 0;
  /* Without MPI's calls, a rank is known only from its launcher's variables. */
  tally->lacks_messages |=
      !tally->has_ranks && (header->rank > 0 || header->flags & SEGMENT_UNKNOWN_MPI);
  FOR_EACH(const struct thread_record, entry, segment->records) {
    if (entry->record.kind == RECORD_SAMPLE) tally->samples += entry->record.sample.samples;
  }
  for (int kind = 0; kind < LOSS_KINDS; kind++) tally->losses[kind] += header->losses[kind];
}

static void note_losses(const struct run_tally *tally, struct notes *notes) {
  static const char *const losses[] = {
      [LOSS_NODES] = "call paths found no room, so their costs went to their callers",
      [LOSS_CONTEXTS] = "allocation sites found no room, so their memory counts as no array",
      [LOSS_RECORDS] = "records found no room, so their bytes and time are missing",
      [LOSS_THREADS] = "times, a thread found no room, so its costs are missing or under another's",
      [LOSS_ARRAYS] = "allocations found no room, so their memory counts as no array",
      [LOSS_SAMPLER] = "threads got no timer, so their time is unsampled",
      [LOSS_INTERRUPTED] = "counts of signal handlers came at a bad moment, and are missing",
      [LOSS_HEAT_BINS] =
          "sightings found no room, so some heat maps are fainter than they should be",
      [LOSS_NAMES] = "names found no room, so some files, locks or phases are missing",
      [LOSS_UNFINISHED] = ("thread(s) ran on at the exit, or left a loop by an exception or a "
                           "jump, so some counts are missing"),
      [LOSS_SANDBOX] = "process(es) entered a sandbox that forbids profiling, and ran on unseen",
      [LOSS_SUBALLOCATIONS] =
          "call(s) took too many small pieces of a pool, so the rest count as the pool",
      [LOSS_COUNTERS] = "times, a thread could not open an event, so its events are missing",
      [LOSS_LOGGED_COUNTS] = "times, counts came faster than they were read, and some are missing",
  };
  static const char *const remedies[LOSS_KINDS] = {
      [LOSS_SAMPLER] = "raise 'ulimit -i', or run without Valgrind",
      [LOSS_INTERRUPTED] = "keep array accesses out of handlers for exact counts",
      [LOSS_HEAT_BINS] = "no other figure is affected",
      [LOSS_NAMES] = "the totals are not affected",
      [LOSS_UNFINISHED] = "the times are not affected",
      [LOSS_SANDBOX] = "turn the program's seccomp filter off",
      [LOSS_SUBALLOCATIONS] = "other arrays are not affected",
      [LOSS_COUNTERS] = "ask for fewer events, or raise 'ulimit -l'",
      [LOSS_LOGGED_COUNTS] = "the times are not affected",
  };
  const char *remedy = tally->losses[LOSS_DISK]
                           ? "the disk was full, so make room and run again"
                           : "try a smaller input, or lift any ulimit on memory and files";
  for (size_t kind = 0; kind < G_N_ELEMENTS(losses); kind++)
    if (tally->losses[kind])
      notes_add(notes, NOTE_LOSSES, "%" PRIu64 " %s; %s.", tally->losses[kind], losses[kind],
                kind == LOSS_SAMPLER && tally->is_attached ? "raise 'ulimit -l'"
                : remedies[kind]                           ? remedies[kind]
                                                           : remedy);
}

static void note_sampling(const struct run_tally *tally, struct notes *notes) {
  if (!tally->samples && tally->was_paused) return;
  if (!tally->samples)
    notes_add(notes, NOTE_TOO_SHORT,
              "The run was too short to sample, so its computing has no times; use an input that "
              "computes for a second or more.");
  else if (tally->samples < SAMPLES_OF_A_SHORT_RUN)
    notes_add(notes, NOTE_TOO_SHORT,
              "The run was too short to sample well (%" PRIu64
              " sample%s), so its times are rough; "
              "use an input that computes for a second or more.",
              tally->samples, tally->samples == 1 ? "" : "s");
  if (tally->samples && tally->lacks_stalls)
    notes_add(notes, NOTE_NO_STALLS,
              "Stalls are not measured on this machine, so a loop's time is split among its arrays "
              "by their bytes.");
}

static void note_not_instrumented(struct notes *notes) {
  const GPtrArray *left_alone = notes->texts[NOTE_UNIT_LEFT_ALONE];
  if (left_alone->len)
    notes_add(notes, NOTE_NOT_INSTRUMENTED,
              "No file of the program could be instrumented, so it has no byte counts or loops. %s",
              (const char *)left_alone->pdata[0]);
  else
    notes_add(
        notes, NOTE_NOT_INSTRUMENTED,
        "The program is not instrumented, so its arrays have times but no byte counts. For bytes, "
        "loops, access patterns and stack arrays, rebuild it with "
        "'parlance' before the compiler, as in make CC=\"parlance gcc\".");
}

static void note_steering(const struct run_tally *tally, const struct model *model) {
  if (tally->levels) {
    notes_add(model->notes, NOTE_PARTLY_MEASURED,
              "Only part of the run was measured in full (%s), so no count is exact.",
              tally->levels);
    arrays_mark_all_inexact(model->arrays, "only part of the run was counted");
  }
  if (tally->program_changes)
    notes_add(model->notes, NOTE_STEERED,
              "Steering made %u change%s to the program; 'parlance report --view changes' shows "
              "what followed.",
              tally->program_changes, tally->program_changes == 1 ? "" : "s");
}

static void note_perf(const struct run_tally *tally, struct notes *notes) {
  if (tally->is_attached)
    notes_add(notes, NOTE_ATTACHED,
              "Parlance was attached to a running program. All figures, waits too, are estimates "
              "from samples of that time; allocations and the calls and bytes of I/O are not "
              "counted, and an array is shown where its variable is declared.");
  if (tally->lacks_counts)
    notes_add(notes, NOTE_NOT_INSTRUMENTED,
              "The program's probes could not be turned on, so it has no byte counts: another "
              "Parlance built it or is attached to it, it has a seccomp filter of its own, or it "
              "began no loop or function meanwhile.");
  if (tally->hides_kernel)
    notes_add(notes, NOTE_NO_KERNEL,
              "Perf may not see the kernel here, so system time %s; have "
              "kernel.perf_event_paranoid set to 1 or less.",
              tally->is_attached ? "is known only for page faults"
                                 : "is given by call, without the kernel's stacks");
}

void run_notes_add(struct run_tally *tally, const struct run_facts *facts, const char *ending,
                   const struct model *model) {
  struct notes *notes = model->notes;
  if (facts->is_running)
    notes_add(
        notes, NOTE_RUNNING,
        "The run is still going. A loop's counts arrive when it ends, so none is exact, and a "
        "wait counts as idling until it ends.");
  if (facts->is_running && !tally->processes) return;
  if (!tally->processes) {
    notes_add(
        notes, NOTE_NO_PROCESS,
        "No process was recorded; the runtime cannot join a program that is linked statically or "
        "with musl, is 32-bit or setuid, or has ThreadSanitizer or MemorySanitizer, so build it "
        "without these. It also needs some memory and disk space of its own.");
    return;
  }
  note_perf(tally, notes);
  if (!tally->is_instrumented) note_not_instrumented(notes);
  if (tally->cut_short && !facts->is_running)
    notes_add(notes, NOTE_CUT_SHORT,
              "%s %s, so the counts of the loops then running are missing and none is exact; let "
              "it finish for exact counts.",
              facts->signal ? "The run was" : "A process",
              facts->signal ? ending : "did not reach its exit");
  if (tally->launchers)
    notes_add(notes, NOTE_PROCESS_LEFT_OUT,
              "Left out: %u process%s with no instrumented code and little work, such as a shell.",
              tally->launchers, tally->launchers == 1 ? "" : "es");
  if (model->count_scales && tally->is_instrumented)
    notes_add(notes, NOTE_PARTLY_MEASURED,
              "The search counted only in the costly functions, and their counts are scaled up to "
              "the whole run; what other functions read and wrote is missing.");
  if (tally->lacks_waits)
    notes_add(notes, NOTE_NO_WAITS,
              "Waits were not measured, and spinning counts as work: an OpenMP runtime has another "
              "tool, has OMP_TOOL=disabled, or is linked statically into a stripped file. Run "
              "without these.");
  if (tally->lacks_messages && tally->is_attached)
    notes_add(
        notes, NOTE_NO_MESSAGES,
        "MPI's calls cannot be seen in a program that is running already, so a wait for a "
        "message counts as work in the library; start the job with 'parlance run' for those.");
  else if (tally->lacks_messages)
    notes_add(notes, NOTE_NO_MESSAGES,
              "No MPI call of this job was seen, so messages and waits were not measured; link it "
              "dynamically with Open MPI or MPICH, and start MPI with MPI_Init.");
  note_losses(tally, notes);
  if (!facts->is_running || tally->samples >= SAMPLES_OF_A_SHORT_RUN) note_sampling(tally, notes);
  if (ranks_note_missing(&tally->ranks, notes))
    arrays_mark_all_inexact(model->arrays, "some ranks are missing");
  if (tally->lacks_processes) arrays_mark_all_inexact(model->arrays, "a process is missing");
  note_steering(tally, model);
  g_free(tally->levels);
}
