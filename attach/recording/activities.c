/* Goes through the library's frames from the outside in, and takes the first name that it knows. */
#include "attach/recording/activities.h"

#include "attach/stacks/paths.h"
#include "attach/variables/locating.h"

static const struct name_rule {
  const char *pattern; /* after any underscores and prefixes of glibc's */
  struct activity activity;
  bool needs_sleep; /* else the thread is at work in it */
} rules[] = {
    {"(GOMP|kmpc)_(critical|atomic|ordered|doacross)|omp_set_(nest_)?lock",
     {IS_WAITING, WAIT_LOCK},
     false},
    {"(GOMP_task(wait|group_end)|kmpc_(omp_taskwait|end_taskgroup))",
     {IS_WAITING, WAIT_TASKS},
     false},
    {"(GOMP|kmpc)_(loop_.*(start|next)|dispatch|for_static|task|omp_task)|omp_get",
     {.kind = IS_WORKING},
     false},
    {"pthread_(mutex|rwlock)_.*lock|mtx_lock", {IS_WAITING, WAIT_LOCK}, true},
    {"pthread_cond_.*wait|cnd_.*wait|(new_)?sem_.*wait", {IS_WAITING, WAIT_CONDITION}, true},
    {"pthread_.*join|thrd_join", {IS_WAITING, WAIT_JOIN}, true},
    {"pthread_barrier_wait", {IS_WAITING, WAIT_BARRIER}, true},
    {"p?read(64)?(_nocancel)?$", {.kind = IS_READING}, false},
    {"p?write(64)?(_nocancel)?$", {.kind = IS_WRITING}, false},
    {"(munmap|brk)$", {.kind = IS_UNMAPPING}, false},
    {"(c?free|[mc]alloc|realloc|memalign|posix_memalign|aligned_alloc)$",
     {.kind = IS_ALLOCATING},
     false},
};

static const struct name_rule *rule_for(const char *symbol) {
  static GHashTable *known;
  const struct name_rule *found = NULL;
  if (!known) known = g_hash_table_new(NULL, NULL);
  if (g_hash_table_lookup_extended(known, symbol, NULL, (void **)&found)) return found;
  for (const struct name_rule *rule = rules; rule < rules + G_N_ELEMENTS(rules) && !found; rule++) {
    g_autofree char *pattern = g_strdup_printf("^_*(GI_+)?(libc_)?(%s)", rule->pattern);
    if (g_regex_match_simple(pattern, symbol, G_REGEX_RAW, 0)) found = rule;
  }
  g_hash_table_insert(known, (void *)symbol, (void *)found);
  return found;
}

/* A worker cannot be seen to leave the closing barrier, so it is there while its master is in the
 * region. */
static struct activity wait_in_openmp(const struct stack *stack) {
  bool is_in_region = paths_have_users_code(stack) ||
                      (latest_stacks->len && paths_lead_a_team(latest_stacks->pdata[0]));
  return (struct activity){IS_WAITING, is_in_region ? WAIT_BARRIER : WAIT_IDLE};
}

struct activity activity_of(const struct stack *stack, bool is_asleep) {
  unsigned depth = 0;
  bool is_in_openmp = false;
  for (; depth < stack->frames->len && !stack_frame_at(stack, depth)->code->is_users; depth++) {
    const struct binary *binary = stack_frame_at(stack, depth)->code->binary;
    is_in_openmp |= binary && binary->is_openmp;
  }
  const struct name_rule *innermost = rule_for(code_symbol(stack_frame_at(stack, 0)->code));
  if (depth && innermost && innermost->activity.kind == IS_UNMAPPING) return innermost->activity;
  while (depth-- > 0) {
    const struct code *code = stack_frame_at(stack, depth)->code;
    const struct name_rule *rule = code->binary ? rule_for(code_symbol(code)) : NULL;
    if (rule && (!is_in_openmp || code->binary->is_openmp) && (is_asleep || !rule->needs_sleep) &&
        (!is_asleep || rule->activity.kind != IS_WORKING))
      return rule->activity;
  }
  if (is_in_openmp) return wait_in_openmp(stack);
  return (struct activity){is_asleep ? IS_WAITING : IS_WORKING, WAIT_SLEEP};
}
