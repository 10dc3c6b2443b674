/* Completes the static patterns with measured strides, and gives stalls the field, name and pattern
 * of the nearest accesses to their array. */
#include "nvmodel/attribution/mappings/accesses.h"

#include "nvmodel/containers/for_each.h"
#include "nvmodel/containers/maps.h"
#include "nvmodel/definitions/machine.h"

#include <string.h>

enum { SHORTEST_ROW = 32 };

struct accesses {
  const struct process *process;
  GHashTable *amounts; /* for measured strides and bounds: a sum for each node and slot */
  GHashTable *facts;   /* struct site_facts, by site */
  /* Each maps an array and a place to a GArray of struct access. */
  GHashTable *on_line, *in_scope;
};

struct site_facts {
  const struct alias *alias;
  const char *field, *element_type;
  uint64_t bytes_together; /* the different bytes that it and its neighbours touch each time */
};

struct access {
  const struct table_site *site;
  const struct alias *alias;
  const char *field;
  uint32_t pattern;
  uint64_t stride;
  double weight;
};

/* The slot of a stride or a bound stands for nothing else. */
static bool concerns_mean(const struct slot *slot) {
  for (const GSList *link = slot->sites; link; link = link->next) {
    const struct table_site *site = link->data;
    if (site->stride_slot != TABLE_NONE || site->verbs & VERB_SHAPES) return true;
  }
  return !slot->sites && !slot->entered && !slot->iterated;
}

struct accesses *accesses_new(const struct process *process) {
  struct accesses *accesses = g_new(struct accesses, 1);
  *accesses = (struct accesses){
      process, g_hash_table_new(hash_pair, NULL), map_of_structs(),
      g_hash_table_new_full(hash_pair, NULL, NULL, (GDestroyNotify)g_array_unref),
      g_hash_table_new_full(hash_pair, NULL, NULL, (GDestroyNotify)g_array_unref)};
  FOR_EACH(const struct thread_record, entry, process->segment->records) {
    const struct segment_record *record = &entry->record;
    const struct slot *slot =
        record->kind == RECORD_COUNT ? process_slot(process, record->count.slot) : NULL;
    if (slot && concerns_mean(slot))
      map_add(accesses->amounts, pair_key(record->node, record->count.slot),
              record->count.executions);
  }
  return accesses;
}

void accesses_free(struct accesses *accesses) {
  g_hash_table_unref(accesses->amounts);
  g_hash_table_unref(accesses->facts);
  g_hash_table_unref(accesses->on_line);
  g_hash_table_unref(accesses->in_scope);
  g_free(accesses);
}

static bool are_neighbours(const struct table_site *a, const struct table_site *b) {
  return a->array == b->array && a->pattern == b->pattern && a->stride == b->stride &&
         a->stride_slot == b->stride_slot;
}

/* The tables do not tell `a[2*i]` from `a[2*i+1]`, so reads of a regular pattern are taken to
 * differ from each other, and so are writes. Returns zero for all but a field's first site. */
static uint64_t bytes_of_field(const GSList *sites, const struct table_site *site) {
  uint64_t read = 0, written = 0;
  for (; sites; sites = sites->next) {
    const struct table_site *other = sites->data;
    if (!are_neighbours(site, other) || other->field_offset != site->field_offset) continue;
    if (other < site) return 0;
    read += other->verbs & VERB_READS ? other->bytes : 0;
    written += other->verbs & VERB_WRITES ? other->bytes : 0;
  }
  uint64_t bytes = site->pattern == PATTERN_IRREGULAR ? site->bytes : MAX(read, written);
  return site->field_size ? MIN(bytes, site->field_size) : bytes;
}

static const struct site_facts *facts_of(struct accesses *accesses, uint64_t slot_id,
                                         const struct table_site *site) {
  struct site_facts *facts = g_hash_table_lookup(accesses->facts, site);
  if (facts) return facts;
  const struct model *model = accesses->process->model;
  const struct slot *slot = process_slot(accesses->process, slot_id);
  const struct noun *scope = unit_position(slot->unit, site->scope, site->file, site->line).scope;
  const char *field = table_text(&slot->unit->table, site->field);
  if (site->verbs & VERB_PASSES) field = strchr(field, ' ') ? strchr(field, ' ') + 1 : "";
  facts = map_struct(accesses->facts, site, sizeof *facts);
  facts->alias = arrays_alias(model->arrays, table_text(&slot->unit->table, site->name),
                              scope ? scope->function : NULL);
  facts->element_type = table_text(&slot->unit->table, site->element_type);
  if (*field && !(site->verbs & (VERB_HANDS_OVER | VERB_MODELS)))
    facts->field = nouns_intern(model->nouns, field);
  for (const GSList *link = slot->sites; link; link = link->next)
    if (are_neighbours(site, link->data))
      facts->bytes_together += bytes_of_field(slot->sites, link->data);
  facts->bytes_together = MAX(facts->bytes_together, site->bytes);
  return facts;
}

static void find_pattern(const struct accesses *accesses, const struct segment_record *record,
                         const struct table_site *site, uint64_t bytes_together,
                         struct cost *cost) {
  cost->pattern = site->pattern;
  cost->stride = site->stride < 0 ? -(uint64_t)site->stride : (uint64_t)site->stride;
  if (site->pattern != PATTERN_STRIDED) return;
  if (site->stride_slot != TABLE_NONE) {
    uint32_t stride_slot = record->count.slot + site->stride_slot - site->slot;
    uint64_t count = map_sum(accesses->amounts, pair_key(record->node, record->count.slot));
    uint64_t sum = map_sum(accesses->amounts, pair_key(record->node, stride_slot));
    cost->stride = count ? (sum + count / 2) / count : 0;
    if (!cost->stride) cost->pattern = PATTERN_REPEATED;
  }
  /* In a member that is an array, the element that counts is that array's. */
  uint64_t element = site->field_size > site->bytes ? site->bytes : site->element_size;
  if (cost->stride && cost->stride <= MAX(bytes_together, element))
    cost->pattern = PATTERN_SEQUENTIAL;
}

/* Zero where it is unknown, or no line is fetched. */
static double share_of_line(const struct cost *cost, uint64_t used) {
  uint64_t lines = (used + CACHE_LINE_BYTES - 1) / CACHE_LINE_BYTES * CACHE_LINE_BYTES;
  if (cost->pattern == PATTERN_SEQUENTIAL && !cost->stride) return 1;
  if (cost->pattern == PATTERN_IRREGULAR && used) return (double)used / lines;
  return cost->stride && used ? MIN(1.0, (double)used / MIN(cost->stride, lines)) : 0;
}

/* A loop that goes down a column tells the length of the rows. */
static void learn_shape(const struct cost *cost) {
  struct array *array = cost->array;
  if (cost->pattern != PATTERN_STRIDED || array->has_declared_shape || !array->element_size) return;
  uint64_t length = cost->stride / array->element_size;
  if (length < SHORTEST_ROW || cost->stride % array->element_size ||
      cost->stride >= array->block_bytes || array->block_bytes % cost->stride)
    return;
  if (!array->row_length || length < array->row_length) array->row_length = length;
}

/* Only bounds that all the allocations agree in are kept, as far as their sums and sizes tell. */
void accesses_learn_bounds(const struct accesses *accesses, const struct segment_record *record,
                           const struct table_site *site, struct array *array) {
  enum { MOST_BOUNDS = 30 };
  uint64_t count = map_sum(accesses->amounts, pair_key(record->node, record->count.slot));
  uint64_t bytes = site->element_size, column = 0;
  g_autoptr(GString) text = g_string_new(NULL);
  for (uint32_t i = 0; count && i + 1 < MIN(site->bytes, MOST_BOUNDS); i += 2) {
    int64_t bounds[2];
    for (uint32_t k = 0; k < 2; k++) {
      uint64_t sum =
          map_sum(accesses->amounts, pair_key(record->node, record->count.slot + 1 + i + k));
      if (sum % count) return;
      bounds[k] = (int64_t)(sum / count - TABLE_BOUND_BIAS);
    }
    uint64_t extent = (uint64_t)bounds[1] - (uint64_t)bounds[0] + 1;
    if (i) g_string_append(text, ", ");
    if (bounds[0] != 1) g_string_append_printf(text, "%" G_GINT64_FORMAT ":", bounds[0]);
    g_string_append_printf(text, "%" G_GINT64_FORMAT, bounds[1]);
    bytes *= extent;
    if (!i && site->bytes > 2) column = extent;
  }
  if (!text->len || bytes != array->block_bytes) return;
  array->bounds = nouns_intern(accesses->process->model->nouns, text->str);
  array->row_length = column;
  array->has_declared_shape = true;
}

static void remember(GHashTable *table, void *key, const struct access *access) {
  GArray *list = map_list(table, key, sizeof *access);
  FOR_EACH(struct access, known, list) {
    if (known->alias != access->alias || known->field != access->field ||
        known->pattern != access->pattern || known->stride != access->stride)
      continue;
    known->weight += access->weight;
    return;
  }
  g_array_append_vals(list, access, 1);
}

/* Several functions or loops may share a line. A library's code counts for its caller. */
static void *key_of_line(const struct cost *cost) {
  const struct sas *sas = cost->sas;
  if (sas && sas->scope->library) sas = sas->parent;
  return pair_key(cost->array->noun->id, (sas ? sas->scope->id * 2654435761U : 0) + cost->line);
}

/* No scope stands for the whole program. */
static void *key_of_scope(const struct cost *cost, const struct noun *scope) {
  return pair_key(cost->array->noun->id, scope ? scope->id : 0);
}

static void remember_places(struct accesses *accesses, const struct cost *cost,
                            const struct table_site *site) {
  struct access access = {site,          cost->alias,  cost->field,
                          cost->pattern, cost->stride, MAX(cost_weight(cost), cost->line_bytes)};
  if (access.weight <= 0 || !cost->sas) return;
  remember(accesses->on_line, key_of_line(cost), &access);
  remember(accesses->in_scope, key_of_scope(cost, cost->sas->scope), &access);
  if (cost->sas->loop && cost->sas->loop != cost->sas->scope)
    remember(accesses->in_scope, key_of_scope(cost, cost->sas->loop), &access);
  if (cost->field)
    remember(accesses->in_scope, key_of_scope(cost, NULL),
             &(struct access){.site = site, .field = cost->field, .weight = access.weight});
}

/* For a helper that is given `&body->position` and reads `p->x`. Only its type says which member it
 * was given. */
static const char *field_of_member(const struct model *model, const struct array *array,
                                   const struct site_facts *facts) {
  g_autofree const char **members = layouts_members_of_type(
      model->arrays->layouts, array->element_type, array->element_size, facts->element_type);
  if (!members[0]) return facts->field;
  g_autofree char *any = g_strjoinv(" or ", (char **)members);
  g_autofree char *name = g_strdup_printf(members[1] ? "(%s).%s" : "%s.%s", any, facts->field);
  return nouns_intern(model->nouns, name);
}

/* The site's idea of an element may not be the array's: it may point into a member, or name the
 * struct of which the array is one. */
static const char *field_in(const struct model *model, const struct array *array,
                            const struct table_site *site, const struct site_facts *facts) {
  const char *field = facts->field;
  if (field && site->element_size < array->element_size)
    return field_of_member(model, array, facts);
  if (field)
    return site->element_size > array->element_size && g_str_has_suffix(array->noun->name, field)
               ? NULL
               : field;
  bool is_copy = site->pattern == PATTERN_SEQUENTIAL && !site->stride;
  return !is_copy && site->element_size && site->element_size < array->element_size
             ? "(through a pointer)"
             : NULL;
}

void accesses_describe(struct accesses *accesses, const struct segment_record *record,
                       const struct table_site *site, struct cost *cost) {
  const struct site_facts *facts = facts_of(accesses, record->count.slot, site);
  cost->alias = facts->alias;
  cost->field = field_in(accesses->process->model, cost->array, site, facts);
  find_pattern(accesses, record, site, facts->bytes_together, cost);
  double share = share_of_line(cost, facts->bytes_together);
  cost->line_bytes = share ? cost->bytes / share : 0;
  learn_shape(cost);
  /* One field of each wide struct in turn is no stream: most of each line is fetched in vain. */
  if (cost->pattern == PATTERN_SEQUENTIAL && cost->stride >= CACHE_LINE_BYTES && share &&
      share < 0.5)
    cost->pattern = PATTERN_STRIDED;
  if (cost->array->has_stalls) remember_places(accesses, cost, site);
}

/* A block that is no whole number of elements has a header or a tail, so offsets say nothing. */
static bool holds(const struct access *access, const struct array *array, uint64_t offset) {
  const struct table_site *site = access->site;
  return access->field && site->element_size && array->block_bytes % site->element_size == 0 &&
         offset % site->element_size - site->field_offset < site->field_size;
}

/* `offset` is NULL to take all the accesses. Says whether there was any. */
static bool share_out(const GArray *list, const struct cost *stall, const uint64_t *offset,
                      struct costs *costs) {
  double weight = 0;
  FOR_EACH(const struct access, access, list) {
    if (!offset || holds(access, stall->array, *offset)) weight += access->weight;
  }
  FOR_EACH(const struct access, access, list) {
    if (!weight || (offset && !holds(access, stall->array, *offset))) continue;
    struct cost part = cost_share(stall, access->weight / weight);
    part.alias = access->alias;
    /* The copy of a whole element stays whole. */
    if (!part.field || !access->field) part.field = access->field;
    part.pattern = access->pattern;
    part.stride = access->stride;
    costs_add(costs, &part);
  }
  return weight > 0;
}

static const char *field_at(const GArray *fields, const struct array *array, uint64_t offset) {
  FOR_EACH(const struct access, access, fields) {
    if (holds(access, array, offset)) return access->field;
  }
  return NULL;
}

/* For code without sites, the struct's layout tells. */
static const char *declared_field_at(const struct model *model, const struct array *array,
                                     uint64_t offset) {
  if (!array->is_uninstrumented || !array->element_size || array->block_bytes % array->element_size)
    return NULL;
  const char *name =
      layouts_member_at(model->arrays->layouts, array->element_type, array->element_size, offset);
  return name ? nouns_intern(model->nouns, name) : NULL;
}

void accesses_add_stall(const struct accesses *accesses, const struct cost *stall,
                        const uint64_t *offset, struct costs *costs) {
  const struct sas *sas = stall->sas;
  const GArray *nearest = g_hash_table_lookup(accesses->on_line, key_of_line(stall));
  if (!nearest && sas)
    nearest = g_hash_table_lookup(accesses->in_scope, key_of_scope(stall, sas->scope));
  if (!nearest && sas && sas->loop)
    nearest = g_hash_table_lookup(accesses->in_scope, key_of_scope(stall, sas->loop));
  if (offset && share_out(nearest, stall, offset, costs)) return;
  struct cost placed = *stall;
  if (offset)
    placed.field = field_at(g_hash_table_lookup(accesses->in_scope, key_of_scope(stall, NULL)),
                            stall->array, *offset);
  if (offset && !nearest && !placed.field)
    placed.field = declared_field_at(accesses->process->model, stall->array, *offset);
  if (!share_out(nearest, &placed, NULL, costs)) costs_add(costs, &placed);
}
