/* Names a file in the folder of the processor that the runtime is built for. What is inline, or a
 * macro, cannot be left to the linker to choose. */
#ifndef PARLANCE_MAPRT_ARCH_CHOICE_H
#define PARLANCE_MAPRT_ARCH_CHOICE_H

// clang-format off
#ifdef __x86_64__
#define PROCESSOR_FILE(name) <maprt/arch/x86_64/name>
#endif
// clang-format on

#endif
