/* What the adaptors of parallel runtimes report, each on the thread that it happens to. Any of
 * these may be called when nothing is being recorded, and with a null region. */
#ifndef PARLANCE_MAPRT_EVENTS_REGIONS_H
#define PARLANCE_MAPRT_EVENTS_REGIONS_H

#include "maprt/team/team.h"

/* The master begins a region. Each member, the master too, joins it and then comes to its closing
 * barrier. Only the master sees it end. `body` and `caller` are those of a `construct`. */
struct region *event_region_begin(const void *body, const void *caller);
void event_team_join(struct region *region, uint32_t index);
void event_team_close(void);
void event_region_end(struct region *region);

/* For AT_BARRIER and AWAITING_TASKS. */
void event_wait_begin(enum activity activity);
void event_wait_end(void);
/* It turned out to be none. */
void event_wait_cancel(void);

/* Before the wait for a critical section, and after its end. */
void event_critical_begin(const void *caller);
void event_critical_end(void);

/* What a thread put aside to run a task. */
struct suspension {
  uint32_t depth;
  uint32_t wait_node;
  enum activity activity;
};

/* Returns the node to hand on to the task. */
uint32_t event_task_create(const void *body, const void *caller);
struct suspension event_task_begin(uint32_t node);
void event_task_end(struct suspension suspended);

#endif
