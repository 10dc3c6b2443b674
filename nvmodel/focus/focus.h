/* Finds the slots that count for one function or array. */
#ifndef PARLANCE_NVMODEL_FOCUS_FOCUS_H
#define PARLANCE_NVMODEL_FOCUS_FOCUS_H

#include "nvmodel/segments/segment_file.h"

#include <sqlite3.h>

struct focus;

/* SNAPSHOT says where an array of that name was seen, and may be NULL. */
struct focus *focus_new(const char *name, sqlite3 *snapshot);
void focus_free(struct focus *focus);

/* Appends an ORDER_SLOTS to ORDERS for the slots that this process's binaries have for it. Each
 * binary is read once. */
void focus_find_slots(struct focus *focus, const struct segment_file *segment, GArray *orders);

/* Whether anything has that name, with slots or without. */
bool focus_is_known(const struct focus *focus);

#endif
