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
  links->graph = graph_new("");
  links->nodes[SIDE_A] = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  links->nodes[SIDE_B] = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  return true;
}

static void append_missing(GString *list, double all, double shown, const char *what) {
  if (all > shown)
    g_string_append_printf(list, "%s%.0f of %.0f %s", list->len ? ", " : "", all - shown, all,
                           what);
}

struct graph *links_finish(struct links *links, const char *a, const char *b) {
  g_autoptr(GString) list = g_string_new(NULL);
  GHashTable **nodes = links->nodes;
  append_missing(list, rows_number(links->rows, 0, "a_count"), g_hash_table_size(nodes[SIDE_A]), a);
  append_missing(list, rows_number(links->rows, 0, "b_count"), g_hash_table_size(nodes[SIDE_B]), b);
  append_missing(list, rows_number(links->rows, 0, "link_count"), links->drawn, "links");
  double missing = rows_number(links->rows, 0, "all_seconds") - rows_total(links->rows, "seconds");
  if (list->len && missing > 1e-9) {
    g_autofree char *share = units_estimated_share(links_share(links->rows, missing));
    g_string_append_printf(list, ", with %s of the time", share);
  }
  if (list->len) graph_add_note(links->graph, graph_text("Left out: %s.", list->str));
  g_hash_table_unref(nodes[SIDE_A]);
  g_hash_table_unref(nodes[SIDE_B]);
  rows_free(links->rows);
  return links->graph;
}

int links_node(struct links *links, int row, enum side side,
               struct graph_node (*describe)(const struct rows *rows, int row)) {
  const char *key = rows_text(links->rows, row, side == SIDE_A ? "a" : "b");
  const int *known = g_hash_table_lookup(links->nodes[side], key);
  if (known) return *known;
  int index = graph_add_node(links->graph, describe(links->rows, row));
  g_hash_table_insert(links->nodes[side], (char *)key, g_memdup2(&index, sizeof index));
  return index;
}

void links_draw(struct links *links, int row, struct graph_edge edge) {
  const char *key = rows_number(links->rows, 0, "seconds") > 0 ? "seconds" : "bytes";
  edge.weight = rows_number(links->rows, row, key) / rows_number(links->rows, 0, key);
  graph_add_edge(links->graph, edge);
  links->drawn++;
}

double links_share(const struct rows *rows, double seconds) {
  return seconds / rows_number(rows, 0, "thread_seconds");
}

const char *links_join(const char *first, const char *second) {
  if (!first || !second) return first ? first : second;
  return graph_text("%s · %s", first, second);
}

const char *links_time(const struct rows *rows, double seconds, double samples) {
  if (isnan(seconds)) return NULL;
  if (seconds <= 0) return "no time seen";
  double share = links_share(rows, seconds);
  g_autofree char *percent = units_rough_share(share, share < 0.1 ? 0.001 : 0.01);
  g_autofree char *time = units_seconds(seconds);
  const char *mark = samples < FEW_SAMPLES ? "~" : "";
  return graph_text("%s%s · %s%s", *percent == '<' ? "" : mark, percent, mark, time);
}

const char *links_traffic(const struct rows *rows, int row) {
  double read = rows_number(rows, row, "a_read"), written = rows_number(rows, row, "a_written");
  g_autofree char *in = units_bytes(read), *out = units_bytes(written);
  const char *mark = rows_number(rows, row, "a_exact") == 1 ? "" : "~";
  if (read > 0 && written > 0) return graph_text("reads %s%s · writes %s%s", mark, in, mark, out);
  if (read > 0) return graph_text("reads %s%s", mark, in);
  return written > 0 ? graph_text("writes %s%s", mark, out) : NULL;
}
