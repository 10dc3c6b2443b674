/* Reads each member's traits, and words the groups that they form. */
#include "nvmodel/scaling/clusters.h"

#include "nvmodel/scaling/clusters_split.h"
#include "nvmodel/store/sql.h"
#include "nvmodel/units/units.h"

#include <math.h>

extern const char clusters_sql[];

enum { FEWEST_FOR_OUTLIERS = 8, TRAITS_NAMED = 2 };

#define OUTLYING_SHARE 0.01 /* of the members; a lone one is an outlier too */

struct census {
  struct traits traits;
  GArray *members;
  GHashTable *member_index, *trait_index; /* each one more than the index */
  const char *unit;
};

static void read_scale(struct census *census, sqlite3_stmt *row) {
  census->traits.sample_seconds = sqlite3_column_double(row, 0);
  census->traits.usual_seconds = sqlite3_column_double(row, 1);
  census->traits.usual_work = sqlite3_column_double(row, 2);
}

static void read_member(struct census *census, sqlite3_stmt *row) {
  struct member member = {sqlite3_column_int(row, 1), sqlite3_column_int(row, 2),
                          .seconds = sqlite3_column_double(row, 3),
                          .wait_seconds = sqlite3_column_double(row, 4)};
  g_array_append_val(census->members, member);
  g_hash_table_insert(census->member_index, GINT_TO_POINTER(sqlite3_column_int(row, 0)),
                      GUINT_TO_POINTER(census->members->len));
  census->unit = g_intern_string((const char *)sqlite3_column_text(row, 5));
}

static void read_trait(struct census *census, sqlite3_stmt *row) {
  struct traits *traits = &census->traits;
  if (traits->count == MOST_TRAITS) return;
  char *name = g_strdup((const char *)sqlite3_column_text(row, 0));
  traits->names[traits->count] = name;
  traits->is_work[traits->count++] = sqlite3_column_int(row, 1);
  g_hash_table_insert(census->trait_index, name, GINT_TO_POINTER(traits->count));
}

static void read_amount(struct census *census, sqlite3_stmt *row) {
  int member = GPOINTER_TO_INT(
      g_hash_table_lookup(census->member_index, GINT_TO_POINTER(sqlite3_column_int(row, 0))));
  int trait =
      GPOINTER_TO_INT(g_hash_table_lookup(census->trait_index, sqlite3_column_text(row, 1)));
  double amount = sqlite3_column_double(row, 2);
  if (member && trait && isfinite(amount) && amount > 0)
    g_array_index(census->members, struct member, member - 1).amounts[trait - 1] = amount;
}

/* Traits go by the largest share that any one member gives them, so that an outlier's stay. */
static const struct {
  const char *sql;
  void (*read)(struct census *, sqlite3_stmt *);
} readings[] = {
    {"SELECT total(c.seconds * is_sampled) / total(c.count * is_sampled), total(c.seconds) / "
     "count(DISTINCT member), "
     "total(c.count * (name = 'iterates')) / count(DISTINCT member) "
     "FROM cluster_costs c JOIN verb v ON v.id = c.verb",
     read_scale},
    {"SELECT member, number, coalesce(within_process, -1), total(seconds), total(wait_seconds), "
     "unit "
     "FROM cluster_members LEFT JOIN thread_total USING (thread) GROUP BY member ORDER BY 2, 3",
     read_member},
    {"SELECT trait, is_work FROM (SELECT trait, is_work, max(amount) AS most FROM cluster_traits "
     "WHERE trait NOT NULL GROUP BY 1, 2) ORDER BY most / max(most) OVER (PARTITION BY is_work) "
     "DESC, trait",
     read_trait},
    {"SELECT member, trait, amount FROM cluster_traits WHERE trait NOT NULL", read_amount},
};

static bool take_census(struct census *census, sqlite3 *profile) {
  for (size_t i = 0; i < G_N_ELEMENTS(readings); i++) {
    sqlite3_stmt *row = sql_prepare(profile, readings[i].sql);
    while (sqlite3_step(row) == SQLITE_ROW) readings[i].read(census, row);
    if (!row || sqlite3_finalize(row) != SQLITE_OK) return false;
  }
  return true;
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

static bool store_cluster(sqlite3 *profile, const struct census *census, const GPtrArray *clusters,
                          unsigned index) {
  const struct cluster *cluster = clusters->pdata[index];
  unsigned size = cluster->members->len, all = census->members->len;
  double seconds = 0, waiting = 0;
  for (unsigned i = 0; i < size; i++) {
    const struct member *member = cluster->members->pdata[i];
    seconds += member->seconds;
    waiting += member->wait_seconds;
  }
  bool is_outlier = index && all >= FEWEST_FOR_OUTLIERS && size <= fmax(1, OUTLYING_SHARE * all);
  g_autofree char *members = word_members(cluster->members);
  g_autofree char *apart =
      index ? word_difference(&census->traits, cluster, clusters->pdata[0]) : NULL;
  char *sql =
      sqlite3_mprintf("INSERT INTO thread_groups VALUES (%u, %Q, %Q, %u, %d, %.9f, %.9f, %Q)",
                      index + 1, census->unit, members, size, is_outlier, seconds / size,
                      seconds > 0 ? waiting / seconds : 0, apart);
  bool is_stored = sqlite3_exec(profile, sql, NULL, NULL, NULL) == SQLITE_OK;
  sqlite3_free(sql);
  return is_stored;
}

static bool store_clusters(sqlite3 *profile, const struct census *census) {
  g_autoptr(GPtrArray) clusters = clusters_split(&census->traits, census->members);
  for (unsigned i = 0; i < clusters->len; i++)
    if (!store_cluster(profile, census, clusters, i)) return false;
  return true;
}

bool clusters_find(sqlite3 *profile, char **error) {
  if (sqlite3_exec(profile, "SELECT 1 FROM temp.thread_groups", NULL, NULL, NULL) == SQLITE_OK)
    return true;
  struct census census = {.members = g_array_new(FALSE, FALSE, sizeof(struct member)),
                          .member_index = g_hash_table_new(NULL, NULL),
                          .trait_index =
                              g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  bool is_found = sqlite3_exec(profile, clusters_sql, NULL, NULL, NULL) == SQLITE_OK &&
                  take_census(&census, profile) && store_clusters(profile, &census);
  if (!is_found)
    *error = g_strdup_printf("the profile is damaged (%s); run the program again",
                             sqlite3_errmsg(profile));
  g_array_unref(census.members);
  g_hash_table_unref(census.member_index);
  g_hash_table_unref(census.trait_index);
  return is_found;
}
