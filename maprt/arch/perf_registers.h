/* The registers that perf saves with a sample. */
#ifndef PARLANCE_MAPRT_ARCH_PERF_REGISTERS_H
#define PARLANCE_MAPRT_ARCH_PERF_REGISTERS_H

#include <stdint.h>
#include <ucontext.h>

/* For `sample_regs_user`. */
extern const uint64_t perf_register_mask;

/* Fills in what a signal would have saved, but for the vector registers. */
void perf_registers_read(const uint64_t *saved, ucontext_t *machine);

#endif
