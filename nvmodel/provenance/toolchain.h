/* What a binary says about how it was built. */
#ifndef PARLANCE_NVMODEL_PROVENANCE_TOOLCHAIN_H
#define PARLANCE_NVMODEL_PROVENANCE_TOOLCHAIN_H

#include "nvmodel/binary/elf/elf_file.h"

/* Each is NULL if unknown, and is for g_free. Where units differ, semicolons part their values. */
struct toolchain {
  char *compiler, *flags;
};

struct toolchain toolchain_of(const struct elf_file *file);

#endif
