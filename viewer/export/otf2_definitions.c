/* Numbers an archive's strings and regions, and defines each before whatever refers to it. */
#include "viewer/export/otf2_definitions.h"

#include "viewer/text/text.h"

#include <inttypes.h>

struct region {
  OTF2_StringRef name;
  OTF2_RegionRole role;
  OTF2_Paradigm paradigm;
};

struct definitions definitions_new(void) {
  return (struct definitions){g_ptr_array_new_with_free_func(g_free),
                              g_array_new(FALSE, FALSE, sizeof(struct region)),
                              g_array_new(FALSE, FALSE, sizeof(struct location)),
                              g_hash_table_new(g_str_hash, g_str_equal),
                              g_hash_table_new(NULL, NULL),
                              0};
}

void definitions_clear(struct definitions *definitions) {
  g_hash_table_unref(definitions->string_ids);
  g_hash_table_unref(definitions->region_ids);
  g_ptr_array_unref(definitions->strings);
  g_array_unref(definitions->regions);
  g_array_unref(definitions->locations);
}

OTF2_StringRef definitions_string(struct definitions *definitions, const char *text) {
  void *id;
  if (g_hash_table_lookup_extended(definitions->string_ids, text, NULL, &id))
    return GPOINTER_TO_UINT(id);
  char *copy = g_strdup(text);
  g_hash_table_insert(definitions->string_ids, copy, GUINT_TO_POINTER(definitions->strings->len));
  g_ptr_array_add(definitions->strings, copy);
  return definitions->strings->len - 1;
}

static struct region region_of(const struct trace_event *event, OTF2_StringRef name) {
  if (trace_event_is(event, "region"))
    return (struct region){name, OTF2_REGION_ROLE_PARALLEL, OTF2_PARADIGM_OPENMP};
  if (trace_event_is(event, "task"))
    return (struct region){name, OTF2_REGION_ROLE_TASK, OTF2_PARADIGM_OPENMP};
  if (trace_event_is(event, "mpi"))
    return (struct region){name, OTF2_REGION_ROLE_FUNCTION, OTF2_PARADIGM_MPI};
  if (trace_event_is(event, "file"))
    return (struct region){name, OTF2_REGION_ROLE_FILE_IO, OTF2_PARADIGM_NONE};
  return (struct region){name, OTF2_REGION_ROLE_ARTIFICIAL, OTF2_PARADIGM_NONE};
}

OTF2_RegionRef definitions_region(struct definitions *definitions,
                                  const struct trace_event *event) {
  OTF2_StringRef name = definitions_string(definitions, event->name);
  void *id;
  if (g_hash_table_lookup_extended(definitions->region_ids, GUINT_TO_POINTER(name), NULL, &id))
    return GPOINTER_TO_UINT(id);
  struct region region = region_of(event, name);
  g_hash_table_insert(definitions->region_ids, GUINT_TO_POINTER(name),
                      GUINT_TO_POINTER(definitions->regions->len));
  return g_array_append_val(definitions->regions, region)->len - 1;
}

struct definer {
  struct definitions *definitions;
  OTF2_GlobalDefWriter *writer;
  unsigned strings_written;
};

/* Defines all the strings so far. */
static OTF2_StringRef define_string(struct definer *definer, const char *text) {
  OTF2_StringRef id = definitions_string(definer->definitions, text);
  const GPtrArray *strings = definer->definitions->strings;
  for (; definer->strings_written < strings->len; definer->strings_written++) {
    g_autofree char *printable = text_printable(strings->pdata[definer->strings_written]);
    OTF2_GlobalDefWriter_WriteString(definer->writer, definer->strings_written, printable);
  }
  return id;
}

static OTF2_StringRef define_numbered(struct definer *definer, const char *what, int64_t number) {
  g_autofree char *text = g_strdup_printf("%s %" PRId64, what, number);
  return define_string(definer, text);
}

static void define_keys(struct definer *definer) {
  static const char *const attributes[] = {"array", "object", "bytes", "nanoseconds"};
  static const char *const parameters[] = {"sample", "phase", "message"};
  for (unsigned i = 0; i < G_N_ELEMENTS(attributes); i++) {
    OTF2_StringRef name = define_string(definer, attributes[i]);
    OTF2_GlobalDefWriter_WriteAttribute(definer->writer, i, name, name,
                                        i < ATTRIBUTE_BYTES ? OTF2_TYPE_STRING : OTF2_TYPE_UINT64);
  }
  for (unsigned i = 0; i < G_N_ELEMENTS(parameters); i++)
    OTF2_GlobalDefWriter_WriteParameter(definer->writer, i, define_string(definer, parameters[i]),
                                        OTF2_PARAMETER_TYPE_STRING);
}

static void define_regions(struct definer *definer) {
  const GArray *regions = definer->definitions->regions;
  OTF2_StringRef none = define_string(definer, "");
  for (unsigned i = 0; i < regions->len; i++) {
    struct region region = g_array_index(regions, struct region, i);
    OTF2_GlobalDefWriter_WriteRegion(definer->writer, i, region.name, region.name, none,
                                     region.role, region.paradigm, OTF2_REGION_FLAG_NONE, none, 0,
                                     0);
  }
}

/* Adds the first location of each rank to LEADERS. */
static void define_locations(struct definer *definer, GArray *leaders) {
  const GArray *locations = definer->definitions->locations;
  OTF2_StringRef machine = define_string(definer, "machine");
  OTF2_GlobalDefWriter_WriteSystemTreeNode(definer->writer, 0, machine, machine,
                                           OTF2_UNDEFINED_SYSTEM_TREE_NODE);
  uint32_t groups = 0;
  for (uint64_t i = 0; i < locations->len; i++) {
    const struct location *at = &g_array_index(locations, struct location, i);
    bool is_new_rank = !i || at->rank != at[-1].rank;
    if (is_new_rank) g_array_append_val(leaders, i);
    if (is_new_rank || at->pid != at[-1].pid)
      OTF2_GlobalDefWriter_WriteLocationGroup(
          definer->writer, groups++, define_numbered(definer, "rank", at->rank),
          OTF2_LOCATION_GROUP_TYPE_PROCESS, 0, OTF2_UNDEFINED_LOCATION_GROUP);
    OTF2_GlobalDefWriter_WriteLocation(definer->writer, i,
                                       define_numbered(definer, "thread", at->thread),
                                       OTF2_LOCATION_TYPE_CPU_THREAD, at->events, groups - 1);
  }
}

static void define_job(struct definer *definer, GArray *leaders) {
  OTF2_StringRef name = define_string(definer, "MPI_COMM_WORLD");
  uint64_t *members = (void *)leaders->data;
  OTF2_GlobalDefWriter_WriteGroup(definer->writer, 0, name, OTF2_GROUP_TYPE_COMM_LOCATIONS,
                                  OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE, leaders->len, members);
  for (unsigned i = 0; i < leaders->len; i++) members[i] = i;
  OTF2_GlobalDefWriter_WriteGroup(definer->writer, 1, name, OTF2_GROUP_TYPE_COMM_GROUP,
                                  OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE, leaders->len, members);
  OTF2_GlobalDefWriter_WriteComm(definer->writer, JOB_COMMUNICATOR, name, 1, OTF2_UNDEFINED_COMM,
                                 OTF2_COMM_FLAG_NONE);
}

void definitions_write(struct definitions *definitions, OTF2_GlobalDefWriter *writer) {
  struct definer definer = {definitions, writer, 0};
  g_autoptr(GArray) leaders = g_array_new(FALSE, FALSE, sizeof(uint64_t));
  OTF2_GlobalDefWriter_WriteClockProperties(writer, 1000000000, 0, definitions->last_time + 1,
                                            OTF2_UNDEFINED_TIMESTAMP);
  define_keys(&definer);
  define_regions(&definer);
  define_locations(&definer, leaders);
  if (leaders->len > 1) define_job(&definer, leaders);
}
