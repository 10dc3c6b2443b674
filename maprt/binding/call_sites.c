/* Looks for the bytes of a call, and decodes the function around them to be sure that they are one.
 * A call does not reach far, so it is sent to a jump in a page near the module. */
#include "maprt/binding/call_sites.h"

#include "maprt/os/log.h"
#include "maprt/unwind/frame_rules.h"

#include <sys/mman.h>

_Static_assert(MAX_REDIRECTIONS * sizeof(struct far_jump) <= SYSTEM_PAGE, "they share a page");

struct work {
  const struct dl_phdr_info *info;
  const struct redirection *redirections;
  unsigned count;
  bool (*is_wanted)(uintptr_t function);
  struct span_of_memory targets; /* the redirected functions start in it */
  const struct far_jump *jumps;
  struct unwind_tables tables;
  struct span_of_memory function, undecoded; /* of the latest site */
  bool has_changed, has_missed;
};

/* Below the module, since the heap grows from an executable's end. */
static bool make_jumps(struct work *work) {
  uintptr_t begin = dynamic_span(work->info, dynamic_segment(work->info, PT_LOAD)).begin;
  long place = (long)(begin - SYSTEM_PAGE) & -SYSTEM_PAGE;
  /* An earlier redirection may have its page there. */
  if (system_call(SYS_msync, place, SYSTEM_PAGE, MS_ASYNC, 0) == 0) place -= SYSTEM_PAGE;
  long page =
      system_map(place, SYSTEM_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
  if (page < 0) return false;
  struct far_jump *jumps = (struct far_jump *)page;
  for (unsigned i = 0; i < work->count; i++)
    jumps[i] = machine_code_far_jump(work->redirections[i].goal);
  work->jumps = jumps;
  return system_call(SYS_mprotect, page, SYSTEM_PAGE, PROT_READ | PROT_EXEC, 0) == 0;
}

static void redirect(struct work *work, uintptr_t site, const struct far_jump *jump) {
  if (site >= work->function.end) {
    if (work->tables.index) frame_rule_at(&work->tables, site, &work->function);
    work->undecoded = work->function;
  }
  work->has_missed |= site >= work->function.end;
  if (site >= work->function.end || !work->is_wanted(work->function.begin) ||
      !machine_code_is_call(&work->undecoded, site, &work->has_missed))
    return;
  bool is_aimed = machine_code_aim_call(site, (uintptr_t)jump);
  work->has_changed |= is_aimed;
  work->has_missed |= !is_aimed;
}

static void search(struct work *work, struct span_of_memory code) {
  uintptr_t target;
  for (; (code.begin = machine_code_find_call(code, work->targets, &target)) < code.end;
       code.begin++) {
    unsigned i = 0;
    while (i < work->count && work->redirections[i].function != target) i++;
    if (i < work->count) redirect(work, code.begin, &work->jumps[i]);
  }
}

bool call_sites_redirect(const struct dl_phdr_info *info, const struct redirection *redirections,
                         unsigned count, bool (*is_wanted)(uintptr_t function)) {
  struct work work = {info,      redirections,     count,
                      is_wanted, {UINTPTR_MAX, 0}, .tables = unwind_tables_of(info)};
  for (unsigned i = 0; i < count; i++) {
    work.targets.begin = lesser(work.targets.begin, redirections[i].function);
    work.targets.end = greater(work.targets.end, redirections[i].function + 1);
  }
  if (!count || !make_jumps(&work)) return false;
  FOR_EACH_SEGMENT(header, info, PT_LOAD) {
    if (header->p_flags == (PF_R | PF_X)) search(&work, dynamic_span(info, header));
  }
  LOG("redirected the calls of %u functions%s", count, work.has_missed ? ", and missed some" : "");
  return work.has_changed && !work.has_missed;
}
