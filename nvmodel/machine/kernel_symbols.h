/* The functions of the kernel that is running here. */
#ifndef PARLANCE_NVMODEL_MACHINE_KERNEL_SYMBOLS_H
#define PARLANCE_NVMODEL_MACHINE_KERNEL_SYMBOLS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Its addresses change with each boot. */
bool kernel_is_running(const char *boot_id);
/* There are none where the kernel hides their addresses. */
GArray *kernel_symbols_read(void);
/* NULL if there is none. */
const char *kernel_symbol_at(GArray *symbols, uint64_t address);

#endif
