// Made-up samples: machine code in a page of its own, and the registers of a thread stopped in it.
#pragma once

#include "maprt/arch/stall.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { PAGE = 4096, NO_ADDRESS = 0, A = 0x10000000, B = 0x20000000 };

extern ucontext_t sample;
extern uint8_t *code_page; // between two pages that cannot be read

#define REGISTER(name) sample.uc_mcontext.gregs[REG_##name]

// Stops the thread between two strings of machine code, in the middle of the page.
#define STOP(before, after) STOP_AT(PAGE / 2, before, after)
#define STOP_AT(offset, before, after)                                                             \
  stop_at(offset, before after, sizeof(before after) - 1, sizeof(before) - 1)

int map_code_page(void **state);

// Clears the registers, and fills the rest of the page with int3.
void stop_at(size_t offset, const char *code, size_t size, size_t size_before);

uintptr_t blamed_address(void);
