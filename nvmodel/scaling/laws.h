/* How each component of a part's time goes on beyond the runs. docs/scaling.md gives the laws. */
#ifndef PARLANCE_NVMODEL_SCALING_LAWS_H
#define PARLANCE_NVMODEL_SCALING_LAWS_H

#include "nvmodel/scaling/study.h"

/* Which of the laws that the runs allow is taken. */
enum outlook { OUTLOOK_BEST, OUTLOOK_LIKELY, OUTLOOK_WORST, OUTLOOKS };

enum component {
  COMPONENT_WORK, /* of the run with the fewest threads, shared evenly */
  COMPONENT_SERIAL,
  COMPONENT_IMBALANCE,
  COMPONENT_SYNCHRONISATION,
  COMPONENT_BANDWIDTH,  /* growth of the time in stalls and page faults */
  COMPONENT_EXTRA_WORK, /* any other growth of the busy time */
  COMPONENTS,
};

/* In elapsed seconds. */
struct components {
  double seconds[COMPONENTS];
};

double components_total(struct components components);

/* Sets FIGURES, measured on THREADS, against BASE, from the run with the fewest. */
struct components components_measured(const struct figures *base, const struct figures *figures,
                                      double threads);

/* At the size of the series by threads. */
struct components law_of_threads(const struct study *study, const char *part, double threads,
                                 enum outlook outlook);

/* From the size of the series by threads to another. */
struct growth {
  double work, meetings; /* factors */
  double working_set;    /* in bytes, at the new size */
  bool leaves_cache;     /* which no run has shown */
};

struct growth law_of_size(const struct study *study, const char *part, double size,
                          enum outlook outlook);

/* Both together. */
struct components law_predict(const struct study *study, const char *part, double threads,
                              double size, enum outlook outlook);

#endif
