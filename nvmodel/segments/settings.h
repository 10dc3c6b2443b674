/* The words for what steering can set. Free each result with g_free. */
#ifndef PARLANCE_NVMODEL_SEGMENTS_SETTINGS_H
#define PARLANCE_NVMODEL_SEGMENTS_SETTINGS_H

#include "nvmodel/segments/segment_file.h"

/* `full`, `coarse`, `paused` or `focus on a, b`. */
char *setting_of_level(uint32_t level, const char *focus);
/* As in OMP_SCHEDULE. */
char *setting_of_schedule(uint32_t schedule, int64_t chunk);
/* CHOICES matter only to that type, and may be NULL. */
char *setting_of_parameter(uint32_t type, union control_value value, const char *choices);

/* These are not to be freed. NULL for a number that is no schedule. */
const char *schedule_name(uint32_t schedule);
const char *parameter_type_name(uint32_t type);

/* The process's parameter of that name, withdrawn or not; NULL if it never had one. */
const struct segment_parameter *parameter_named(const struct segment_file *segment,
                                                const char *name);
/* That of posix_fadvise's; NULL past the last. */
const char *advice_name(uint32_t advice);

#endif
