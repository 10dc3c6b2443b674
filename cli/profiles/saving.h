/* Writes the file that -o names, whole or not at all. */
#ifndef PARLANCE_CLI_PROFILES_SAVING_H
#define PARLANCE_CLI_PROFILES_SAVING_H

#include <stdio.h>

#define DRAFT_PATTERN ".parlance-draft-XXXXXX"

/* Writes to PATH, or to standard output if that is `-`, and returns the exit status. Dies rather
 * than overwrite a profile. */
int save_bytes(const char *path, const char *bytes, size_t size);

/* A document that is written in memory first, so that a failure leaves an earlier one as it was. */
struct draft {
  FILE *out;
  char *bytes;
  size_t size;
  const char *complaint; /* to die with, if there is no memory */
};

void draft_begin(struct draft *draft, const char *complaint);

/* Ends the draft, and saves it as save_bytes() does. */
int draft_save(struct draft *draft, const char *path);

_Noreturn void die_unwritable(const char *path, const char *cause);

#endif
