/* Founds a cluster for each member that is unlike all so far, then lets the means settle. */
#include "nvmodel/scaling/clusters_split.h"

#include "nvmodel/containers/for_each.h"

#include <math.h>
#include <string.h>

enum { MOST_CLUSTERS = 12, SETTLING_ROUNDS = 4 };

#define STANDARD_ERRORS 5.0 /* of sampling: a million amounts stay within it */
#define TIME_MARGIN 0.1     /* of an amount, since cores differ */
#define WORK_MARGIN 0.1
#define NEGLIGIBLE 0.03 /* of all that a member does */

double traits_distance(const struct traits *traits, int trait, double a, double b) {
  double mean = (a + b) / 2;
  double tolerance = traits->is_work[trait]
                         ? WORK_MARGIN * mean + NEGLIGIBLE * traits->usual_work
                         : TIME_MARGIN * mean + NEGLIGIBLE * traits->usual_seconds +
                               STANDARD_ERRORS * sqrt(mean * traits->sample_seconds);
  return tolerance > 0 ? fabs(a - b) / tolerance : 0;
}

/* One trait is enough to set two apart, however many others agree. */
static double distance(const struct traits *traits, const double *a, const double *b) {
  double most = 0;
  for (int i = 0; i < traits->count; i++)
    if (a[i] != b[i]) most = fmax(most, traits_distance(traits, i, a[i], b[i]));
  return most;
}

static void clear_cluster(void *item) { g_ptr_array_unref(((struct cluster *)item)->members); }

static struct cluster *nearest(const struct traits *traits, const GArray *clusters,
                               const double *amounts, double reach) {
  struct cluster *best = NULL;
  FOR_EACH(struct cluster, cluster, clusters) {
    double away = distance(traits, amounts, cluster->mean);
    if (away > reach) continue;
    best = cluster;
    reach = away;
  }
  return best;
}

static struct cluster *found(GArray *clusters, const double *amounts) {
  struct cluster cluster = {.members = g_ptr_array_new()};
  memcpy(cluster.mean, amounts, sizeof cluster.mean);
  g_array_append_val(clusters, cluster);
  return &g_array_index(clusters, struct cluster, clusters->len - 1);
}

static void take_mean(struct cluster *cluster) {
  memset(cluster->mean, 0, sizeof cluster->mean);
  for (unsigned i = 0; i < cluster->members->len; i++) {
    const struct member *member = cluster->members->pdata[i];
    for (int trait = 0; trait < MOST_TRAITS; trait++)
      cluster->mean[trait] += member->amounts[trait] / cluster->members->len;
  }
}

static int compare_sizes(const void *left, const void *right) {
  const struct cluster *a = left, *b = right;
  return (int)b->members->len - (int)a->members->len;
}

/* The means of EARLIER begin the new clusters, but for those within reach of a larger one's.
 * Returns NULL as soon as there are far too many. */
static GArray *regroup(const struct traits *traits, const GArray *members, const GArray *earlier,
                       double reach) {
  g_autoptr(GArray) clusters = g_array_new(FALSE, FALSE, sizeof(struct cluster));
  g_array_set_clear_func(clusters, clear_cluster);
  FOR_EACH(const struct cluster, cluster, earlier) {
    if (!nearest(traits, clusters, cluster->mean, reach)) found(clusters, cluster->mean);
  }
  FOR_EACH(struct member, member, members) {
    struct cluster *cluster = nearest(traits, clusters, member->amounts, reach);
    if (!cluster) cluster = found(clusters, member->amounts);
    g_ptr_array_add(cluster->members, member);
    if (clusters->len > 4 * MOST_CLUSTERS) return NULL;
  }
  for (unsigned i = clusters->len; i-- > 0;) {
    struct cluster *cluster = &g_array_index(clusters, struct cluster, i);
    take_mean(cluster);
    if (!cluster->members->len) g_array_remove_index(clusters, i);
  }
  g_array_sort(clusters, compare_sizes);
  return g_steal_pointer(&clusters);
}

/* Where members differ in too many ways to read, only the larger differences count. */
GArray *clusters_split(const struct traits *traits, const GArray *members) {
  for (int widening = 0;; widening++) {
    g_autoptr(GArray) clusters = NULL;
    for (int round = 0; round < SETTLING_ROUNDS; round++) {
      g_autoptr(GArray) earlier = clusters;
      if (!(clusters = regroup(traits, members, earlier, pow(1.4, widening)))) break;
    }
    if (clusters && clusters->len <= MOST_CLUSTERS) return g_steal_pointer(&clusters);
  }
}
