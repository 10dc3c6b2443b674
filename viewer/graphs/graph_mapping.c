/* One noun's mappings: from it to its loops or arrays at the source level, and from those to what
 * threads did for them at the runtime and machine levels. */
#include "nvmodel/units/units.h"
#include "viewer/data/names.h"
#include "viewer/graphs/graph_kinds.h"
#include "viewer/graphs/graph_links.h"

#include <math.h>

extern const char mapping_sql[], nouns_sql[];

/* Time with no samples at all was timed, as waits and calls are. */
static const char *time_of(const struct rows *rows, double seconds, double samples) {
  return links_time(rows, seconds, samples > 0 ? samples : NAN);
}

static struct graph_node describe_source(const struct rows *rows, int row) {
  bool array = rows_is(rows, row, "a_kind", "array");
  const char *name = rows_text(rows, row, "a_name");
  const char *file = array ? NULL : rows_text(rows, row, "a_file");
  int line = rows_whole(rows, row, "a_line");
  double seconds = rows_number(rows, row, "a_seconds");
  const char *place = graph_place(file, line);
  const char *time = time_of(rows, seconds, rows_number(rows, row, "a_samples"));
  return (struct graph_node){.look = array  ? NODE_ARRAY
                                     : name ? NODE_CODE
                                            : NODE_PLAIN,
                             .share = links_share(rows, seconds),
                             .name = name ? name : rows_text(rows, row, "a_unnamed"),
                             .details = {links_join(place, time), links_traffic(rows, row)},
                             .array = array ? name : NULL,
                             .file = file,
                             .line = line,
                             .level = "source"};
}

static const char *lower_figures(const struct rows *rows, int row) {
  double faults = rows_number(rows, row, "b_faults"), moved = rows_number(rows, row, "b_moved");
  if (faults > 0)
    return graph_text("%s%s page faults", rows_number(rows, row, "faults_exact") == 1 ? "" : "~",
                      graph_keep(units_count(round(faults))));
  return links_join(
      time_of(rows, rows_number(rows, row, "b_seconds"), rows_number(rows, row, "b_samples")),
      moved > 0 ? graph_keep(units_bytes(moved)) : NULL);
}

static struct graph_node describe_lower(const struct rows *rows, int row) {
  const char *file = rows_text(rows, row, "b_file");
  int line = rows_whole(rows, row, "b_line");
  bool is_runtime = rows_is(rows, row, "level", "runtime");
  return (struct graph_node){
      .look = NODE_CODE,
      .share = links_share(rows, rows_number(rows, row, "b_seconds")),
      .name = rows_text(rows, row, "verb"),
      .details = {links_join(rows_text(rows, row, "b_name"), graph_place(file, line)),
                  lower_figures(rows, row)},
      .file = file,
      .line = line,
      .level = is_runtime ? "runtime" : "machine"};
}

static int draw_noun(struct links *links, const struct rows *nouns, int noun) {
  const char *title = rows_text(nouns, noun, "title"), *file = rows_text(nouns, noun, "file");
  int line = rows_whole(nouns, noun, "line");
  double seconds = rows_number(links->rows, 0, "all_seconds");
  bool array = rows_is(nouns, noun, "kind", "array");
  if (!title) title = rows_text(nouns, noun, "name");
  links->graph->title = graph_text("Mappings of %s", title);
  return graph_add_node(
      links->graph,
      (struct graph_node){
          .look = array ? NODE_ARRAY : NODE_CODE,
          .share = links_share(links->rows, seconds),
          .name = title,
          .details = {graph_place(file, line),
                      time_of(links->rows, seconds, rows_number(links->rows, 0, "all_samples"))},
          .array = array ? title : NULL,
          .file = file,
          .line = line,
          .level = "source"});
}

static void draw_mapping(struct links *links, int row, int noun) {
  int known = (int)links->graph->nodes->len;
  int source = links_node(links, row, SIDE_A, describe_source);
  double weight =
      rows_number(links->rows, row, "a_seconds") / rows_largest(links->rows, "a_seconds");
  if (source == known)
    graph_add_edge(links->graph,
                   (struct graph_edge){.left = noun, .right = source, .weight = weight});
  if (!rows_text(links->rows, row, "b")) return;
  int lower = links_node(links, row, SIDE_B, describe_lower);
  links_draw(links, row, (struct graph_edge){.left = source, .right = lower});
}

static struct graph *draw(sqlite3 *profile, const struct rows *nouns, int noun, int top,
                          char **error) {
  struct links links;
  if (!links_read(&links, profile, mapping_sql, rows_text(nouns, noun, "ids"), top, error))
    return NULL;
  int node = draw_noun(&links, nouns, noun);
  for (int row = 0; row < links.rows->count; row++) draw_mapping(&links, row, node);
  graph_add_note(links.graph,
                 links.rows->count
                     ? "The source level holds all its time, and the lower levels share out the "
                       "same time by what threads were doing. A wait counts for its cause. Wider "
                       "and deeper is costlier. Shares are of all thread time."
                     : "No cost of it was seen in this run.");
  return links_finish(&links, rows_is(nouns, noun, "kind", "array") ? "places" : "arrays",
                      "activities");
}

static struct graph *draw_nothing(void) {
  struct graph *graph = graph_new("Mappings");
  graph_add_note(graph, "The profile has no arrays. Name a function with --noun, or build the "
                        "program with parlance and run it again.");
  return graph;
}

/* An array's whole name wins, then a scope's, and then the end of an array's. */
struct graph *graph_of_mapping(sqlite3 *profile, const char *noun, int top, char **error) {
  g_autoptr(Rows) arrays = rows_query_about(profile, nouns_sql, "array", error);
  if (!arrays) return NULL;
  if (!noun) return arrays->count ? draw(profile, arrays, 0, top, error) : draw_nothing();
  g_autofree char *no_array = NULL, *no_noun = NULL;
  int array = names_resolve(arrays, "array", noun, &no_array);
  if (array >= 0 && rows_is(arrays, array, "name", noun))
    return draw(profile, arrays, array, top, error);
  g_autoptr(Rows) all = rows_query_about(profile, nouns_sql, "any", error);
  if (!all) return NULL;
  int any = names_resolve(all, "array, function, loop or construct", noun, &no_noun);
  if (any >= 0) return draw(profile, all, any, top, error);
  if (array >= 0) return draw(profile, arrays, array, top, error);
  *error = g_steal_pointer(&no_noun);
  return NULL;
}
