/* Finds the calls and jumps to some functions, and sends each to a stub within its reach. */
#include "maprt/direct_calls.h"

#include "maprt/plain/frame_rules.h"
#include "maprt/stall/instruction.h"

#include <string.h>
#include <sys/mman.h>

enum { CALL = 0xe8, JUMP = 0xe9, ADDRESS_PREFIX = 0x67, CALL_SIZE = 5 };
enum { STUB_DISTANCE = 64 << 10, STUB_PLACES = 64 };

_Static_assert(offsetof(struct redirection, has_result) == 16,
               "direct_call_entry.S knows the layout");

HIDDEN void direct_call_entry(void);

/* push redirection(%rip); jmp *entry(%rip) */
struct stub {
  uint8_t code[16];
  const struct redirection *redirection;
  void (*entry)(void);
};

_Static_assert(MAX_REDIRECTIONS * sizeof(struct stub) <= SYSTEM_PAGE, "the stubs fit in a page");

/* Below the program, since its heap grows above it. */
static struct stub *make_stubs(uintptr_t program, const struct redirection *redirections,
                               size_t count) {
  long page = -1;
  for (uintptr_t i = 1; page < 0 && i <= STUB_PLACES && i * STUB_DISTANCE < program; i++)
    page = system_call6(SYS_mmap, (long)(program - i * STUB_DISTANCE) & -(long)SYSTEM_PAGE,
                        SYSTEM_PAGE, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
  if (page < 0) return NULL;
  struct stub *stubs = (struct stub *)page;
  for (size_t i = 0; i < count; i++)
    stubs[i] = (struct stub){
        {0xff, 0x35, 10, 0, 0, 0, 0xff, 0x25, 12, 0, 0, 0}, &redirections[i], direct_call_entry};
  return system_call(SYS_mprotect, page, SYSTEM_PAGE, PROT_READ | PROT_EXEC, 0) ? NULL : stubs;
}

static struct span_of_memory span_of(const struct dynamic *program, const ElfW(Phdr) * part) {
  uintptr_t begin = program->info.dlpi_addr + part->p_vaddr;
  return (struct span_of_memory){begin, begin + part->p_memsz};
}

static struct unwind_tables tables_of(const struct dynamic *program) {
  const ElfW(Phdr) *index = dynamic_part(&program->info, PT_GNU_EH_FRAME);
  for (int i = 0; index && i < program->info.dlpi_phnum; i++) {
    const ElfW(Phdr) *part = &program->info.dlpi_phdr[i];
    if (part->p_type == PT_LOAD && index->p_vaddr - part->p_vaddr < part->p_memsz)
      return (struct unwind_tables){span_of(program, index).begin, span_of(program, part)};
  }
  return (struct unwind_tables){0};
}

/* The same bytes may lie inside another instruction. `decoded` is how far that has been checked. */
static bool starts_instruction(const struct unwind_tables *tables, uintptr_t at,
                               uintptr_t *decoded) {
  struct span_of_memory function = {0};
  frame_rule_at(tables, at, &function);
  if (at < function.begin || at + CALL_SIZE > function.end) return false;
  if (*decoded < function.begin) *decoded = function.begin;
  while (*decoded < at) {
    const uint8_t *code = (const uint8_t *)*decoded;
    /* A linker turns a call through a slot into a direct one with this prefix. */
    if (*decoded + 1 == at && *code == ADDRESS_PREFIX) return true;
    int length = stall_outline(code, function.end - *decoded).length;
    if (!length) return false;
    *decoded += (uintptr_t)length;
  }
  return *decoded == at;
}

static void redirect_in(const struct dynamic *program, struct span_of_memory text,
                        const struct stub *stubs, size_t count) {
  struct unwind_tables tables = tables_of(program);
  uintptr_t decoded = 0;
  for (uintptr_t at = text.begin; at + CALL_SIZE <= text.end; at++) {
    uint8_t *code = (uint8_t *)at;
    if (*code != CALL && *code != JUMP) continue;
    int32_t distance;
    memcpy(&distance, code + 1, sizeof distance);
    const struct stub *stub = stubs;
    while (stub < stubs + count &&
           (uintptr_t)stub->redirection->function != at + CALL_SIZE + (uintptr_t)distance)
      stub++;
    intptr_t to_stub = (intptr_t)((uintptr_t)stub - (at + CALL_SIZE));
    if (stub == stubs + count || to_stub != (int32_t)to_stub ||
        !starts_instruction(&tables, at, &decoded))
      continue;
    memcpy(code + 1, &to_stub, sizeof distance);
  }
}

void redirect_calls(const struct dynamic *program, const struct redirection *redirections,
                    size_t count) {
  const struct stub *stubs = make_stubs(
      span_of(program, dynamic_part(&program->info, PT_LOAD)).begin, redirections, count);
  for (int i = 0; stubs && i < program->info.dlpi_phnum; i++) {
    const ElfW(Phdr) *part = &program->info.dlpi_phdr[i];
    if (part->p_type != PT_LOAD || part->p_flags != (PF_R | PF_X)) continue;
    struct span_of_memory text = span_of(program, part);
    long first = (long)text.begin & -(long)SYSTEM_PAGE, size = (long)text.end - first;
    if (system_call(SYS_mprotect, first, size, PROT_READ | PROT_WRITE | PROT_EXEC, 0)) return;
    redirect_in(program, text, stubs, count);
    system_call(SYS_mprotect, first, size, PROT_READ | PROT_EXEC, 0);
  }
}
