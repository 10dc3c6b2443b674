/* Reads each member's traits, and words the groups that they form. */
#include "nvmodel/scaling/clusters.h"

#include "nvmodel/scaling/clusters_split.h"
#include "nvmodel/store/sql.h"
#include "nvmodel/units/units.h"

#include <math.h>

extern const char clusters_sql[];

enum { FEWEST_FOR_OUTLIERS = 8, TRAITS_NAMED = 2 };

#define OUTLYING_SHARE 0.01 /* of the members; a lone one is an outlier too */

static bool read_traits(struct traits *traits, sqlite3 *profile) {
  FOR_EACH_ROW(row, profile, "SELECT * FROM cluster_scale") {
    traits->sample_seconds = sqlite3_column_double(row, 0);
    traits->usual_seconds = sqlite3_column_double(row, 1);
    traits->usual_work = sqlite3_column_double(row, 2);
  }
  if (sqlite3_errcode(profile)) return false;
  FOR_EACH_ROW(row, profile, "SELECT * FROM ranked_traits ORDER BY rowid") {
    if (traits->count == MOST_TRAITS) break;
    traits->names[traits->count] = g_intern_string(sql_text_at(row, 0));
    traits->is_work[traits->count++] = sqlite3_column_int(row, 1);
  }
  return !sqlite3_errcode(profile);
}

static bool read_members(GArray *members, int trait_count, sqlite3 *profile) {
  FOR_EACH_ROW(row, profile, "SELECT * FROM ordered_members ORDER BY rowid") {
    struct member member = {sqlite3_column_int(row, 1), sqlite3_column_int(row, 2),
                            .seconds = sqlite3_column_double(row, 3),
                            .wait_seconds = sqlite3_column_double(row, 4)};
    g_array_append_val(members, member);
  }
  if (sqlite3_errcode(profile)) return false;
  FOR_EACH_ROW(row, profile, "SELECT * FROM cluster_amounts") {
    int member = sqlite3_column_int(row, 0), trait = sqlite3_column_int(row, 1);
    double amount = sqlite3_column_double(row, 2);
    if (trait < trait_count && isfinite(amount) && amount > 0)
      g_array_index(members, struct member, member).amounts[trait] = amount;
  }
  return !sqlite3_errcode(profile);
}

static bool follows(const struct member *a, const struct member *b) {
  if (a->within_process < 0) return b->number == a->number + 1;
  return b->number == a->number && b->within_process == a->within_process + 1;
}

/* As in 1-511,513-1023; among several processes, as in 4711:0-3. */
static char *word_members(const GPtrArray *members) {
  GString *text = g_string_new(NULL);
  for (unsigned first = 0, last = 0; first < members->len; first = ++last) {
    while (last + 1 < members->len && follows(members->pdata[last], members->pdata[last + 1]))
      last++;
    const struct member *from = members->pdata[first], *to = members->pdata[last];
    g_string_append_printf(text, "%s%d", first ? "," : "", from->number);
    if (from->within_process >= 0) g_string_append_printf(text, ":%d", from->within_process);
    if (last > first)
      g_string_append_printf(text, "-%d", to->within_process < 0 ? to->number : to->within_process);
  }
  return g_string_free(text, FALSE);
}

static char *word_amount(const struct traits *traits, int trait, double amount) {
  return traits->is_work[trait] ? units_count(amount) : units_seconds(amount);
}

static char *word_difference(const struct traits *traits, const struct cluster *cluster,
                             const struct cluster *largest) {
  GString *text = g_string_new(NULL);
  double distances[MOST_TRAITS] = {0};
  for (int i = 0; i < traits->count; i++)
    distances[i] = traits_distance(traits, i, cluster->mean[i], largest->mean[i]);
  for (int named = 0; named < TRAITS_NAMED && traits->count; named++) {
    int most = 0;
    for (int i = 0; i < traits->count; i++)
      if (distances[i] > distances[most]) most = i;
    if (named && distances[most] <= 1) break;
    g_autofree char *own = word_amount(traits, most, cluster->mean[most]);
    g_autofree char *usual = word_amount(traits, most, largest->mean[most]);
    g_string_append_printf(text, "%s%s: %s, not %s", named ? "; " : "", traits->names[most], own,
                           usual);
    distances[most] = 0;
  }
  return g_string_free(text, FALSE);
}

static bool store_cluster(sqlite3 *profile, const struct traits *traits,
                          const struct cluster *clusters, unsigned index, unsigned all) {
  const struct cluster *cluster = &clusters[index];
  unsigned size = cluster->members->len;
  double seconds = 0, waiting = 0;
  for (unsigned i = 0; i < size; i++) {
    const struct member *member = cluster->members->pdata[i];
    seconds += member->seconds;
    waiting += member->wait_seconds;
  }
  bool is_outlier = index && all >= FEWEST_FOR_OUTLIERS && size <= fmax(1, OUTLYING_SHARE * all);
  g_autofree char *members = word_members(cluster->members);
  g_autofree char *apart = index ? word_difference(traits, cluster, &clusters[0]) : NULL;
  return sql_run(profile,
                 "INSERT INTO thread_groups SELECT %u, unit, %Q, %u, %d, %.9f, %.9f, %Q "
                 "FROM cluster_members LIMIT 1",
                 index + 1, members, size, is_outlier, seconds / size,
                 seconds > 0 ? waiting / seconds : 0, apart);
}

static bool make_groups(sqlite3 *profile) {
  struct traits traits = {0};
  g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(struct member));
  if (!sql_run(profile, "%s", clusters_sql) || !read_traits(&traits, profile) ||
      !read_members(members, traits.count, profile))
    return false;
  g_autoptr(GArray) clusters = clusters_split(&traits, members);
  for (unsigned i = 0; i < clusters->len; i++)
    if (!store_cluster(profile, &traits, (void *)clusters->data, i, members->len)) return false;
  return true;
}

bool clusters_find(sqlite3 *profile, char **error) {
  if (sql_run(profile, "SELECT 1 FROM temp.thread_groups") || make_groups(profile)) return true;
  *error = g_strdup_printf("the profile is damaged (%s); run the program again",
                           sqlite3_errmsg(profile));
  return false;
}
