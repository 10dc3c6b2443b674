/* A program may have the kernel kill it at any system call that it does not make itself. */
#ifndef PARLANCE_MAPRT_ADAPTORS_LIBC_SANDBOX_H
#define PARLANCE_MAPRT_ADAPTORS_LIBC_SANDBOX_H

/* Call it before this system call. It ends the recording if that is about to become fatal. */
void sandbox_notice(long number, long first, long second, long third);

#endif
