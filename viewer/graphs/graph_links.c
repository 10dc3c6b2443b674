/* Reads pruned links, makes each of their nodes once, and words their figures. */
#include "viewer/graphs/graph_links.h"

#include "nvmodel/definitions/thresholds.h"
#include "nvmodel/units/units.h"

#include <math.h>

extern const char pruning_sql[];

bool links_read(struct links *links, sqlite3 *profile, const char *sql, const char *nouns, int top,
                char **error) {
  g_autofree char *limit = g_strdup_printf("%d", top);
  g_autoptr(GString) query = g_string_new(sql);
  g_string_append(query, pruning_sql);
  g_string_replace(query, ":top", limit, 0);
  *links = (struct links){.rows = rows_query_about(profile, query->str, nouns, error)};
  if (!links->rows) return false;
  links->graph = graph_new();
  links->nodes[SIDE_A] = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  links->nodes[SIDE_B] = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  return true;
}

const char *links_text(const struct links *links, int row, const char *key) {
  return rows_text(links->rows, row, key);
}

double links_number(const struct links *links, int row, const char *key) {
  return rows_number(links->rows, row, key);
}

int links_line(const struct links *links, int row, const char *key) {
  return (int)fmin(fmax(links_number(links, row, key), 0), G_MAXINT);
}

static void append_missing(GString *list, double all, double shown, const char *what) {
  if (all > shown)
    g_string_append_printf(list, "%s%.0f of %.0f %s", list->len ? ", " : "", all - shown, all,
                           what);
}

struct graph *links_finish(struct links *links, const char *a, const char *b) {
  g_autoptr(GString) list = g_string_new(NULL);
  GHashTable **nodes = links->nodes;
  append_missing(list, links_number(links, 0, "a_count"), g_hash_table_size(nodes[SIDE_A]), a);
  append_missing(list, links_number(links, 0, "b_count"), g_hash_table_size(nodes[SIDE_B]), b);
  append_missing(list, links_number(links, 0, "link_count"), links->drawn, "links");
  double missing = links_number(links, 0, "all_seconds") - rows_total(links->rows, "seconds");
  if (list->len && missing > 1e-9) {
    g_autofree char *share = units_estimated_share(links_share(links, missing));
    g_string_append_printf(list, ", with %s of the time", share);
  }
  if (list->len) graph_add_note(links->graph, graph_text(links->graph, "Left out: %s.", list->str));
  g_hash_table_unref(nodes[SIDE_A]);
  g_hash_table_unref(nodes[SIDE_B]);
  rows_free(links->rows);
  return links->graph;
}

int links_node(struct links *links, int row, enum side side,
               struct graph_node (*describe)(const struct links *links, int row)) {
  const char *key = links_text(links, row, side == SIDE_A ? "a" : "b");
  const int *known = g_hash_table_lookup(links->nodes[side], key);
  if (known) return *known;
  int index = graph_add_node(links->graph, describe(links, row));
  g_hash_table_insert(links->nodes[side], (char *)key, g_memdup2(&index, sizeof index));
  return index;
}

void links_draw(struct links *links, int row, struct graph_edge edge) {
  const char *key = links_number(links, 0, "seconds") > 0 ? "seconds" : "bytes";
  edge.weight = links_number(links, row, key) / links_number(links, 0, key);
  graph_add_edge(links->graph, edge);
  links->drawn++;
}

double links_share(const struct links *links, double seconds) {
  return seconds / links_number(links, 0, "thread_seconds");
}

const char *links_join(const struct links *links, const char *first, const char *second) {
  if (!first || !second) return first ? first : second;
  return graph_text(links->graph, "%s · %s", first, second);
}

const char *links_time(const struct links *links, double seconds, double samples) {
  if (isnan(seconds)) return NULL;
  if (seconds <= 0) return "no time seen";
  double share = links_share(links, seconds);
  g_autofree char *percent = units_rough_share(share, share < 0.1 ? 0.001 : 0.01);
  g_autofree char *time = units_seconds(seconds);
  const char *mark = samples < FEW_SAMPLES ? "~" : "";
  return graph_text(links->graph, "%s%s · %s%s", *percent == '<' ? "" : mark, percent, mark, time);
}

const char *links_traffic(const struct links *links, double read, double written, bool is_exact) {
  g_autofree char *in = units_bytes(read), *out = units_bytes(written);
  const char *mark = is_exact ? "" : "~";
  if (read > 0 && written > 0)
    return graph_text(links->graph, "reads %s%s · writes %s%s", mark, in, mark, out);
  if (read > 0) return graph_text(links->graph, "reads %s%s", mark, in);
  return written > 0 ? graph_text(links->graph, "writes %s%s", mark, out) : NULL;
}
