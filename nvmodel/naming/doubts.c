/* Weighs each name that a context could have by its accesses, and by the size of the blocks that
 * have that name beyond doubt. */
#include "nvmodel/naming/doubts.h"

#include "nvmodel/containers/for_each.h"
#include "nvmodel/naming/flows.h"

#include <string.h>

enum { MOST_GUESSES = 64 };

static char *key_of(const struct heap_name *found, const struct context *context) {
  return g_strdup_printf("%s %u %" G_GUINT64_FORMAT, found->name, found->at.line,
                         context->entry->largest_block);
}

static const char *last_part(const char *name) {
  const char *dot = strrchr(name, '.');
  return dot ? dot + 1 : name;
}

static int support_for(const struct heap_name *guess, const struct context *context,
                       GHashTable *certain) {
  g_autofree char *key = key_of(guess, context);
  const struct site_use *use = context_busiest_site(context);
  const char *used = use ? table_text(&use->unit->table, use->site->name) : "";
  return 2 * g_hash_table_contains(certain, key) + (strcmp(used, guess->name) == 0) +
         (strcmp(last_part(used), last_part(guess->name)) == 0);
}

static void settle(struct context *context, const struct node *origin, GHashTable *certain) {
  int best = 0;
  struct heap_name chosen = {0};
  for (unsigned i = 0; i < MOST_GUESSES; i++) {
    struct heap_name guess = guess_flows(origin, i);
    int support = guess.name ? support_for(&guess, context, certain) : -1;
    if (support > best || (support == best && g_strcmp0(guess.name, chosen.name) != 0))
      g_clear_pointer(&chosen.name, g_free);
    if (support > best)
      chosen = guess;
    else
      g_free(guess.name);
    best = MAX(best, support);
  }
  if (!chosen.name) return;
  g_free(context->found.name);
  context->found = chosen;
}

void doubts_settle(const struct process *process, GArray *contexts) {
  g_autoptr(GHashTable) certain = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GPtrArray) doubtful = g_ptr_array_new();
  FOR_EACH(struct context, context, contexts) {
    const struct node *origin = process_node(process, context->entry->origin);
    if (context->entry->kind != CONTEXT_HEAP || !origin || origin->address) continue;
    g_autofree char *second = guess_flows(origin, 1).name;
    if (second)
      g_ptr_array_add(doubtful, context);
    else if (context->found.name)
      g_hash_table_add(certain, key_of(&context->found, context));
  }
  for (unsigned i = 0; i < doubtful->len; i++) {
    struct context *context = doubtful->pdata[i];
    settle(context, process_node(process, context->entry->origin), certain);
  }
}
