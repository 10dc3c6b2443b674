/* What the events of an OTF2 archive refer to. It is gathered as they are written. */
#ifndef PARLANCE_VIEWER_EXPORT_OTF2_DEFINITIONS_H
#define PARLANCE_VIEWER_EXPORT_OTF2_DEFINITIONS_H

#include "viewer/data/trace.h"

#include <glib.h>
#include <otf2/otf2.h>

enum attribute { ATTRIBUTE_ARRAY, ATTRIBUTE_OBJECT, ATTRIBUTE_BYTES, ATTRIBUTE_NANOSECONDS };
enum parameter { PARAMETER_SAMPLE, PARAMETER_PHASE, PARAMETER_MESSAGE };

/* All messages are on this one communicator, which has the ranks of the job. */
enum { JOB_COMMUNICATOR };

struct location {
  int64_t rank, pid, thread;
  uint64_t events;
};

struct definitions {
  GPtrArray *strings;
  GArray *regions, *locations; /* a location's id is its index */
  GHashTable *string_ids, *region_ids;
  uint64_t last_time;
};

struct definitions definitions_new(void);
void definitions_clear(struct definitions *definitions);
OTF2_StringRef definitions_string(struct definitions *definitions, const char *text);
OTF2_RegionRef definitions_region(struct definitions *definitions, const struct trace_event *event);
void definitions_write(struct definitions *definitions, OTF2_GlobalDefWriter *writer);

#endif
