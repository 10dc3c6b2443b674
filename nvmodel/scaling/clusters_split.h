/* Splits members into groups whose traits differ by more than noise. */
#ifndef PARLANCE_NVMODEL_SCALING_CLUSTERS_SPLIT_H
#define PARLANCE_NVMODEL_SCALING_CLUSTERS_SPLIT_H

#include <glib.h>
#include <stdbool.h>

enum { MOST_TRAITS = 96 };

struct traits {
  int count;
  const char *names[MOST_TRAITS]; /* interned */
  bool is_work[MOST_TRAITS];      /* exact iterations, not seconds */
  double sample_seconds;
  double usual_seconds, usual_work; /* of a member */
};

struct member {
  int number, within_process; /* the latter is -1 where the number says all */
  double seconds, wait_seconds;
  double amounts[MOST_TRAITS];
};

struct cluster {
  GPtrArray *members; /* in the order in which they came */
  double mean[MOST_TRAITS];
};

/* Above 1 where two amounts of a trait differ by more than chance and a margin. */
double traits_distance(const struct traits *traits, int trait, double a, double b);

/* Returns the clusters of MEMBERS, the largest first. */
GArray *clusters_split(const struct traits *traits, const GArray *members);

#endif
