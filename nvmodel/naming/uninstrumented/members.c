/* Samples and faults know their offsets, and transfers their buffers. The causes of waits and the
 * history know only their symbol, and follow the samples that were taken in the same place. */
#include "nvmodel/naming/uninstrumented/members.h"

#include "nvmodel/containers/by_address.h"
#include "nvmodel/containers/for_each.h"
#include "nvmodel/containers/maps.h"
#include "nvmodel/naming/uninstrumented/static_names.h"

struct member {
  uint64_t offset, size;
  uint32_t context;
};

struct divided_symbol {
  uint64_t address, size;
  uint32_t context;
  GArray *members; /* NULL until they are read; empty if the symbol is one array */
};

/* What a context stands for: a symbol, or the buffers in it that start from `first` to `last`. */
struct extent {
  struct divided_symbol *symbol;
  bool is_buffer;
  uint64_t first, last;
  uint64_t bytes, calls; /* of its transfers */
};

struct portion {
  uint32_t context;
  double weight;
};

struct place_key {
  uint64_t instruction; /* zero for all those under the node */
  uint32_t node, context;
};

struct division {
  struct process *process;
  struct segment_file *segment;
  GHashTable *extents; /* by context */
  GHashTable *sampled; /* the GArrays of struct portion, by struct place_key */
  GArray *addresses;   /* of the members */
  uint32_t last_context, last_slot;
};

static void clear_symbol(void *element) {
  g_clear_pointer(&((struct divided_symbol *)element)->members, g_array_unref);
}

static unsigned hash_place(const void *key) {
  const struct place_key *place = key;
  return (unsigned)((place->instruction * 31 + place->node) * 31 + place->context);
}

static gboolean is_same_place(const void *left, const void *right) {
  const struct place_key *a = left, *b = right;
  return a->instruction == b->instruction && a->node == b->node && a->context == b->context;
}

static struct extent *extent_of(const struct division *division, uint32_t context) {
  return g_hash_table_lookup(division->extents, GUINT_TO_POINTER(context));
}

static struct extent *add_extent(struct division *division, uint32_t context) {
  return map_struct(division->extents, GUINT_TO_POINTER(context), sizeof(struct extent));
}

/* NULL unless it has that kind of origin, and is the first with its id. */
static const struct segment_address *origin_of(const struct division *division,
                                               const struct segment_context *context,
                                               enum address_kind kind) {
  const struct segment_address *origin = process_address(division->process, context->origin);
  bool is_new = context->id && !extent_of(division, context->id);
  return is_new && context->kind == CONTEXT_STATIC && origin && origin->kind == kind ? origin
                                                                                     : NULL;
}

static void find_extents(struct division *division, GArray *symbols) {
  FOR_EACH(const struct segment_context, context, division->segment->contexts) {
    const struct segment_address *origin = origin_of(division, context, ADDRESS_SYMBOL);
    division->last_context = MAX(division->last_context, context->id);
    if (!origin) continue;
    add_extent(division, context->id);
    g_array_append_val(symbols,
                       ((struct divided_symbol){origin->address, origin->size, context->id, NULL}));
  }
  g_array_sort(symbols, compare_addresses);
  FOR_EACH(struct divided_symbol, symbol, symbols) {
    extent_of(division, symbol->context)->symbol = symbol;
  }
  FOR_EACH(const struct segment_context, context, division->segment->contexts) {
    const struct segment_address *origin = origin_of(division, context, ADDRESS_BUFFER);
    size_t count = origin ? count_at_or_below(symbols, origin->address) : 0;
    if (!count) continue;
    struct divided_symbol *symbol = &g_array_index(symbols, struct divided_symbol, count - 1);
    uint64_t start = origin->address - symbol->address;
    *add_extent(division, context->id) =
        (struct extent){symbol,
                        true,
                        start + origin->size - context->largest_block,
                        start + context->peak_bytes - 1,
                        0,
                        0};
  }
}

/* Its slot comes from the top of the range, where the runtime has none. */
static uint32_t add_member_context(struct division *division, uint64_t address, uint64_t size) {
  struct segment_context context = {
      .id = ++division->last_context, .kind = CONTEXT_STATIC, .origin = --division->last_slot};
  g_array_append_val(division->segment->contexts, context);
  g_array_append_val(division->addresses,
                     ((struct segment_address){context.origin, ADDRESS_SYMBOL, address, size}));
  return context.id;
}

/* DWARF is searched only for the symbols that cost something. */
static const GArray *members_of(struct division *division, struct divided_symbol *symbol) {
  if (symbol->members) return symbol->members;
  symbol->members = g_array_new(FALSE, FALSE, sizeof(struct member));
  g_autoptr(GArray) arrays = static_arrays_in(division->process, symbol->address, symbol->size);
  FOR_EACH(const struct static_array, array, arrays) {
    if (array->size >= symbol->size) continue;
    struct member member = {
        array->offset, array->size,
        add_member_context(division, symbol->address + array->offset, array->size)};
    g_array_append_val(symbol->members, member);
  }
  g_array_sort(symbol->members, compare_addresses);
  return symbol->members;
}

/* NULL between the members. */
static const struct member *member_at(struct division *division, struct divided_symbol *symbol,
                                      uint64_t offset) {
  GArray *members = (GArray *)members_of(division, symbol);
  size_t count = count_at_or_below(members, offset);
  const struct member *member = count ? &g_array_index(members, struct member, count - 1) : NULL;
  return member && offset - member->offset < member->size ? member : NULL;
}

static void add_portion(GArray *portions, uint32_t context, double weight) {
  FOR_EACH(struct portion, portion, portions) {
    if (portion->context != context) continue;
    portion->weight += weight;
    return;
  }
  if (weight > 0) g_array_append_val(portions, ((struct portion){context, weight}));
}

static void note_sample(struct division *division, struct place_key place,
                        const struct segment_record *sample) {
  GArray *portions = g_hash_table_lookup(division->sampled, &place);
  if (!portions) {
    portions = g_array_new(FALSE, FALSE, sizeof(struct portion));
    g_hash_table_insert(division->sampled, g_memdup2(&place, sizeof place), portions);
  }
  add_portion(portions, sample->context, (double)sample->sample.time);
}

/* NULL for the kinds that have none. */
static uint64_t *offset_of(struct segment_record *record) {
  if (record->kind == RECORD_SAMPLE) return &record->sample.offset;
  if (record->kind == RECORD_FAULT) return &record->fault.offset;
  if (record->kind == RECORD_KERNEL) return &record->kernel.offset;
  if (record->kind == RECORD_COUNTER) return &record->counter.offset;
  return record->kind == RECORD_STALL_ADDRESS ? &record->stall_address.offset : NULL;
}

static void place_by_offset(struct division *division, struct segment_record *record,
                            struct divided_symbol *symbol) {
  const struct member *member =
      record->flags & RECORD_NO_OFFSET ? NULL : member_at(division, symbol, *offset_of(record));
  if (member) {
    record->context = member->context;
    *offset_of(record) -= member->offset;
    /* The latest fault stands for the others. */
    if (record->kind == RECORD_FAULT && record->fault.samples > 1)
      record->flags |= RECORD_ESTIMATED;
  }
  if (record->kind != RECORD_SAMPLE || !members_of(division, symbol)->len) return;
  note_sample(division,
              (struct place_key){record->sample.instruction, record->node, symbol->context},
              record);
  note_sample(division, (struct place_key){0, record->node, symbol->context}, record);
}

static void examine(struct division *division, struct segment_record *record) {
  struct extent *extent = extent_of(division, record->context);
  if (!extent) return;
  if (record->kind == RECORD_TRANSFER && record->transfer.calls) {
    extent->bytes += record->transfer.bytes;
    extent->calls += record->transfer.calls;
  }
  if (offset_of(record) && !extent->is_buffer) place_by_offset(division, record, extent->symbol);
}

/* One call may move several members at once. What lies between them stays the symbol's. */
static GArray *portions_of_buffer(struct division *division, const struct extent *extent,
                                  uint64_t bytes, uint64_t calls) {
  GArray *portions = g_array_new(FALSE, FALSE, sizeof(struct portion));
  const GArray *members = members_of(division, extent->symbol);
  uint64_t at = extent->first, end = extent->last + MAX(calls ? bytes / calls : 0, 1);
  end = MIN(end, extent->symbol->size);
  FOR_EACH(const struct member, member, members) {
    uint64_t from = MAX(at, member->offset), to = MIN(end, member->offset + member->size);
    if (from >= to) continue;
    add_portion(portions, extent->symbol->context, (double)(from - at));
    add_portion(portions, member->context, (double)(to - from));
    at = to;
  }
  add_portion(portions, extent->symbol->context, at < end ? (double)(end - at) : !portions->len);
  return portions;
}

/* NULL if nothing says how to divide it. */
static GArray *portions_of(struct division *division, const struct segment_record *record) {
  const struct extent *extent = extent_of(division, record->context);
  if (!extent) return NULL;
  if (extent->is_buffer)
    return record->kind == RECORD_TRANSFER
               ? portions_of_buffer(division, extent, record->transfer.bytes,
                                    record->transfer.calls)
               : portions_of_buffer(division, extent, extent->bytes, extent->calls);
  struct place_key place = {0, record->cause_node, record->context};
  if (record->kind == RECORD_HISTORY)
    place.node = record->node;
  else if (record->kind == RECORD_CAUSE)
    place.instruction = record->cause.instruction;
  else if (record->kind == RECORD_WAIT && record->wait.instruction)
    place.instruction = record->wait.instruction;
  else
    return NULL;
  GArray *portions = g_hash_table_lookup(division->sampled, &place);
  return portions && portions->len ? g_array_ref(portions) : NULL;
}

static const struct portion *heaviest(const GArray *portions) {
  const struct portion *found = (const void *)portions->data;
  FOR_EACH(const struct portion, portion, portions) {
    if (portion->weight > found->weight) found = portion;
  }
  return found;
}

static uint64_t take_share(uint64_t *rest, uint64_t whole, double share) {
  double wanted = (double)whole * share + 0.5;
  uint64_t taken = wanted < (double)*rest ? (uint64_t)wanted : *rest;
  *rest -= taken;
  return taken;
}

/* The heaviest portion keeps the counts of calls, and what rounding leaves. */
static void divide_record(GArray *records, struct thread_record whole, const GArray *portions) {
  const struct portion *largest = heaviest(portions);
  struct thread_record rest = whole;
  double weight = 0;
  FOR_EACH(const struct portion, portion, portions) { weight += portion->weight; }
  FOR_EACH(const struct portion, portion, portions) {
    if (portion == largest) continue;
    struct thread_record part = whole;
    double share = portion->weight / weight;
    part.record.context = portion->context;
    part.record.any.events = 0;
    part.record.any.amount = take_share(&rest.record.any.amount, whole.record.any.amount, share);
    if (whole.record.kind == RECORD_TRANSFER) {
      part.record.transfer.system_calls = 0;
      part.record.transfer.time =
          take_share(&rest.record.transfer.time, whole.record.transfer.time, share);
    }
    g_array_append_val(records, part);
  }
  rest.record.context = largest->context;
  g_array_append_val(records, rest);
}

static void divide_records(struct division *division) {
  g_autoptr(GArray) whole = division->segment->records;
  FOR_EACH(struct thread_record, entry, whole) { examine(division, &entry->record); }
  GArray *records = g_array_sized_new(FALSE, FALSE, sizeof(struct thread_record), whole->len);
  FOR_EACH(const struct thread_record, entry, whole) {
    g_autoptr(GArray) portions = portions_of(division, &entry->record);
    if (portions)
      divide_record(records, *entry, portions);
    else
      g_array_append_vals(records, entry, 1);
  }
  division->segment->records = records;
}

static void place_event(struct division *division, struct segment_event *event) {
  struct segment_record like = {.kind = RECORD_WAIT, .context = event->context};
  if (event->kind == EVENT_SAMPLE) {
    like.cause_node = event->node;
    like.wait.instruction = event->instruction;
  }
  g_autoptr(GArray) portions = portions_of(division, &like);
  if (portions) event->context = heaviest(portions)->context;
}

static void place_heat_samples(struct division *division, const GArray *heat_samples) {
  FOR_EACH(struct heat_sample, heat_sample, heat_samples) {
    const struct extent *extent = extent_of(division, heat_sample->context);
    if (!extent || !extent->symbol->members) continue;
    uint64_t size = extent->symbol->size;
    uint64_t first = (2 * heat_sample->first_bin + 1) * size / SEGMENT_HEAT_BINS / 2;
    uint64_t last = (2 * heat_sample->last_bin + 1) * size / SEGMENT_HEAT_BINS / 2;
    const struct member *member = member_at(division, extent->symbol, (first + last) / 2);
    if (!member) continue;
    heat_sample->context = member->context;
    heat_sample->first_bin =
        (MAX(first, member->offset) - member->offset) * SEGMENT_HEAT_BINS / member->size;
    heat_sample->last_bin =
        MIN(last - member->offset, member->size - 1) * SEGMENT_HEAT_BINS / member->size;
  }
}

void members_divide(struct process *process, struct segment_file *segment) {
  g_autoptr(GHashTable) extents = map_of_structs();
  g_autoptr(GArray) symbols = g_array_new(FALSE, FALSE, sizeof(struct divided_symbol));
  g_array_set_clear_func(symbols, clear_symbol);
  g_autoptr(GHashTable) sampled =
      g_hash_table_new_full(hash_place, is_same_place, g_free, (GDestroyNotify)g_array_unref);
  g_autoptr(GArray) addresses = g_array_new(FALSE, FALSE, sizeof(struct segment_address));
  struct division division = {process, segment, extents, sampled, addresses, 0, UINT32_MAX};
  find_extents(&division, symbols);
  if (!g_hash_table_size(extents)) return;
  divide_records(&division);
  FOR_EACH(struct segment_event, event, segment->events) { place_event(&division, event); }
  FOR_EACH_ENTRY(thread, segment->heat_samples) { place_heat_samples(&division, thread.value); }
  g_array_append_vals(segment->addresses, addresses->data, addresses->len);
  process_index_addresses(process);
}
