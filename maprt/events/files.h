/* What the adaptors of I/O report: calls on a descriptor, by array and by file. All keep errno. */
#ifndef PARLANCE_MAPRT_EVENTS_FILES_H
#define PARLANCE_MAPRT_EVENTS_FILES_H

#include "maprt/events/calls.h"

#include <stdio.h>
#include <sys/uio.h>

struct file_call {
  struct call call;
  struct transfer transfer;
  int descriptor;
  bool is_measured;
  bool is_timed;
  unsigned system_calls; /* that moved its bytes */
  long offset;           /* of a call that has one of its own; else negative */
};

/* A call that a library's buffer can serve is too short to time, and is left to the samples. */
void file_begin(struct file_call *call, int descriptor, enum transfer_kind kind, bool may_block);
/* For a call that is a system call. */
void file_begin_direct(struct file_call *call, int descriptor, enum transfer_kind kind);
/* How many of those the thread has begun, whether or not they were measured. */
extern HIDDEN _Thread_local unsigned file_system_calls;
/* Less than no bytes is a failure. */
void file_end(struct file_call *call, const void *buffer, long bytes);
void file_end_scattered(struct file_call *call, const struct iovec *parts, long bytes);
/* For a call that moves no bytes of the program's. */
void file_end_empty(struct file_call *call);

/* For the file's pattern, also inside a library's call. Those above do it themselves. */
void file_advance(struct file_call *call, long bytes);
/* The position is negative if it is not known. */
void file_seek(int descriptor, long position);
/* Its time goes to the next call that moves bytes. */
void file_end_seek(struct file_call *call);
void file_mapped(int descriptor, const void *begin);
/* Calls posix_fadvise for each descriptor of that file's. */
void files_advise(uint64_t inode, int advice);

/* Single characters are too cheap for all that. Once one has been through `file_end_character`, its
 * like are counted by `file_count_character`, which returns false for any other. */
void file_end_character(struct file_call *call, const FILE *stream, long bytes);
bool file_count_character(const FILE *stream);
/* For characters that were moved one at a time, by calls that were not seen. */
void file_add_characters(int descriptor, enum transfer_kind kind, uint64_t count);

/* What a profile calls a descriptor whose link in /proc has this target, with room for a null. */
const char *file_description(int descriptor, char *target, size_t length);
/* Negative for a stream in memory. */
int file_descriptor_of(FILE *stream);

void file_opening(struct file_call *call, enum transfer_kind kind);
/* The descriptor is negative after a failure. */
void file_opened(struct file_call *call, int descriptor, const void *caller);
void file_closing(struct file_call *call, int descriptor);
void file_closed(struct file_call *call);
/* These descriptors may come to mean other files. */
void files_forget(unsigned first, unsigned last);

/* The Fortran unit that a descriptor serves, until it is closed. */
struct file_unit {
  /* Bytes of unformatted items, and those of them that system calls have moved. The library lets
   * one thread at a time get at each. */
  uint64_t handed, written;
  int32_t number;
  bool is_connected; /* by an `open`, unlike a standard stream */
  bool is_used;      /* by a statement that was seen; the rest are as the latest found them */
  uint8_t form;
  uint32_t name;
};

struct file_unit *file_unit_of(int descriptor);
/* Negative if it is not known. */
int file_descriptor_of_unit(int number);
/* By the thread. Whoever wants to know sets it to less than zero first. */
extern HIDDEN _Thread_local int file_latest_opened;
/* Takes that descriptor for the unit's, and returns it; or less than zero. */
int file_connect_unit(int number);

/* A C++ stream fills and empties its buffer by calls that are seen too. These keep each byte to one
 * count. They follow a call that moved `bytes`, and give what the buffer held before and after. */
void file_end_buffered_write(struct file_call *call, const void *buffer, long bytes, long before,
                             long after);
void file_end_buffered_read(struct file_call *call, const void *buffer, long bytes, long before,
                            long after);

#endif
