/* Records the samples of the kernel and of counters. The caller says where each was taken. */
#ifndef PARLANCE_MAPRT_PERF_PERF_RECORDS_H
#define PARLANCE_MAPRT_PERF_PERF_RECORDS_H

#include "maprt/perf/perf_settings.h"
#include "maprt/thread/thread.h"

struct sample_place {
  uintptr_t instruction;
  uint32_t node, context;
  uint64_t offset; /* into the context's block */
  uint32_t file;   /* the name of one that a call was working on, or zero */
  enum kernel_entry entry;
};

/* Takes the kernel's stack, innermost first. */
uint32_t perf_kernel_node(const uint64_t *stack, size_t depth);
/* `stack` is such a node, or zero where perf hides the kernel. */
void perf_record_kernel(struct thread *thread, struct sample_place place, uint32_t stack,
                        uint64_t time);
/* `name` is that of the event. */
void perf_record_counter(struct thread *thread, struct sample_place place, uint32_t name,
                         uint64_t events);
/* The event's own data address, or else the one that its instruction was waiting for, or zero. */
uintptr_t perf_sample_data(const struct perf_sample *sample);
/* As far as the registers tell. */
enum kernel_entry kernel_entry_at(const ucontext_t *machine);

#endif
