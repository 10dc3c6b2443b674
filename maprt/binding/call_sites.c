/* Looks for the bytes of a call, and decodes the function around them to be sure that they are one.
 * A call reaches 2 GiB at most, so it is sent to a jump in a page near the module. */
#include "maprt/binding/call_sites.h"

#include "maprt/arch/x86_64/stall/instruction.h"
#include "maprt/elf/frame_rules.h"

#include <string.h>
#include <sys/mman.h>

enum { CALL = 0xe8, JUMP = 0xe9, SITE_SIZE = 1 + sizeof(int32_t) };

/* jmp *2(%rip); ud2 */
struct far_jump {
  uint8_t code[8];
  const void *goal;
};
_Static_assert(MAX_REDIRECTIONS * sizeof(struct far_jump) <= SYSTEM_PAGE, "they share a page");

struct work {
  const struct dl_phdr_info *info;
  const struct redirection *redirections;
  unsigned count;
  bool (*is_wanted)(uintptr_t function);
  uintptr_t lowest, highest; /* of the redirected functions */
  const struct far_jump *jumps;
  struct unwind_tables tables;
  struct span_of_memory function; /* of the latest site, which is decoded up to `decoded` */
  uintptr_t decoded;
  bool has_changed, has_missed;
};

static struct span_of_memory span_of(const struct dl_phdr_info *info, const ElfW(Phdr) * header) {
  uintptr_t begin = info->dlpi_addr + header->p_vaddr;
  return (struct span_of_memory){begin, begin + header->p_memsz};
}

static struct unwind_tables tables_of(const struct dl_phdr_info *info) {
  const ElfW(Phdr) *index = dynamic_segment(info, PT_GNU_EH_FRAME);
  for (int i = 0; index && i < info->dlpi_phnum; i++) {
    const ElfW(Phdr) *header = &info->dlpi_phdr[i];
    if (header->p_type == PT_LOAD && index->p_vaddr - header->p_vaddr < header->p_memsz)
      return (struct unwind_tables){span_of(info, index).begin, span_of(info, header)};
  }
  return (struct unwind_tables){0};
}

/* Below the module, since the heap grows from an executable's end. */
static bool make_jumps(struct work *work) {
  uintptr_t begin = span_of(work->info, dynamic_segment(work->info, PT_LOAD)).begin;
  long place = (long)(begin - SYSTEM_PAGE) & -SYSTEM_PAGE;
  /* An earlier redirection may have its page there. */
  if (system_call(SYS_msync, place, SYSTEM_PAGE, MS_ASYNC, 0) == 0) place -= SYSTEM_PAGE;
  long page = system_call6(SYS_mmap, place, SYSTEM_PAGE, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (page < 0) return false;
  struct far_jump *jumps = (struct far_jump *)page;
  for (unsigned i = 0; i < work->count; i++)
    jumps[i] = (struct far_jump){{0xff, 0x25, 2, 0, 0, 0, 0x0f, 0x0b}, work->redirections[i].goal};
  work->jumps = jumps;
  return system_call(SYS_mprotect, page, SYSTEM_PAGE, PROT_READ | PROT_EXEC, 0) == 0;
}

/* The linker may have put a prefix before a call that it made direct. */
static bool is_instruction(struct work *work, uintptr_t site) {
  uintptr_t end = site + SITE_SIZE;
  Summary summary = {0};
  while (work->decoded < end) {
    summary = stall_summary((const uint8_t *)work->decoded, work->function.end - work->decoded);
    work->has_missed |= !summary.length;
    if (!summary.length || work->decoded + (unsigned)summary.length > end) return false;
    work->decoded += (unsigned)summary.length;
  }
  return summary.length == SITE_SIZE ||
         (summary.length == SITE_SIZE + 1 && *(const uint8_t *)(site - 1) == 0x67);
}

static void redirect(struct work *work, uintptr_t site, const struct far_jump *jump) {
  if (site >= work->function.end) {
    if (work->tables.index) frame_rule_at(&work->tables, site, &work->function);
    work->decoded = work->function.begin;
  }
  work->has_missed |= site >= work->function.end;
  if (site >= work->function.end || !work->is_wanted(work->function.begin) ||
      !is_instruction(work, site))
    return;
  intptr_t distance = (intptr_t)jump - (intptr_t)(site + SITE_SIZE);
  int32_t operand = (int32_t)distance;
  long page = (long)site & -SYSTEM_PAGE, size = (long)site + SITE_SIZE - page;
  if (operand != distance ||
      system_call(SYS_mprotect, page, size, PROT_READ | PROT_WRITE | PROT_EXEC, 0)) {
    work->has_missed = true;
    return;
  }
  memcpy((void *)(site + 1), &operand, sizeof operand);
  system_call(SYS_mprotect, page, size, PROT_READ | PROT_EXEC, 0);
  work->has_changed = true;
}

static void search(struct work *work, struct span_of_memory code) {
  for (uintptr_t site = code.begin; site + SITE_SIZE <= code.end; site++) {
    if (*(const uint8_t *)site != CALL && *(const uint8_t *)site != JUMP) continue;
    int32_t distance;
    memcpy(&distance, (const void *)(site + 1), sizeof distance);
    uintptr_t target = site + SITE_SIZE + (uintptr_t)(intptr_t)distance;
    if (target < work->lowest || target > work->highest) continue;
    unsigned i = 0;
    while (i < work->count && work->redirections[i].function != target) i++;
    if (i < work->count) redirect(work, site, &work->jumps[i]);
  }
}

bool call_sites_redirect(const struct dl_phdr_info *info, const struct redirection *redirections,
                         unsigned count, bool (*is_wanted)(uintptr_t function)) {
  struct work work = {info,      redirections,          count,
                      is_wanted, .lowest = UINTPTR_MAX, .tables = tables_of(info)};
  for (unsigned i = 0; i < count; i++) {
    work.lowest = lesser(work.lowest, redirections[i].function);
    if (redirections[i].function > work.highest) work.highest = redirections[i].function;
  }
  if (!count || !make_jumps(&work)) return false;
  for (int i = 0; i < info->dlpi_phnum; i++)
    if (info->dlpi_phdr[i].p_type == PT_LOAD && info->dlpi_phdr[i].p_flags == (PF_R | PF_X))
      search(&work, span_of(info, &info->dlpi_phdr[i]));
  return work.has_changed && !work.has_missed;
}
