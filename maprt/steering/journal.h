/* What a process says in its segment about being steered. The tables must be locked. */
#ifndef PARLANCE_MAPRT_STEERING_JOURNAL_H
#define PARLANCE_MAPRT_STEERING_JOURNAL_H

#include "format/control.h"
#include "maprt/os/system.h"

/* Never null: it is private memory until the journal begins, or if the segment is full. */
extern HIDDEN struct segment_steering *journal;

/* In a child, it carries on from the parent's settings. */
void journal_begin(void);
/* Saves the settings for a child, whose segment starts empty. */
void journal_before_fork(void);
void journal_update_totals(void);
void journal_add_change(enum order_kind kind, const struct control_setting *before,
                        const struct control_setting *after);

/* Cuts the text to fit CONTROL_NAME_SIZE. */
void journal_copy_name(char *name, const char *text);

#endif
