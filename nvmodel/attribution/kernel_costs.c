/* Names the way into the kernel by the library's function, and the kernel's own by its symbols. */
#include "nvmodel/attribution/kernel_costs.h"

#include "nvmodel/attribution/thread_work.h"
#include "nvmodel/containers/for_each.h"
#include "nvmodel/machine/kernel_symbols.h"

static const char *call_of(const struct process *process, const struct segment_record *record) {
  if (record->kernel_entry == KERNEL_FOR_FAULT) return "page fault";
  if (record->kernel_entry == KERNEL_FOR_INTERRUPT) return "interrupt";
  const struct place *place = process_find_place(process, record->kernel.instruction);
  if (!place || !place->library_function) return "system call";
  g_autoptr(GRegex) inner = g_regex_new("^_*(GI_+)?(libc_)?", G_REGEX_RAW, 0, NULL);
  g_autofree char *name =
      g_regex_replace_literal(inner, place->library_function->name, -1, 0, "", 0, NULL);
  return nouns_intern(process->model->nouns, name);
}

static const char *symbol_at(const struct process *process, uint64_t address) {
  struct model *model = process->model;
  const struct segment_machine *machine = start_of_array(process->segment->machine);
  if (!process->segment->machine->len || !kernel_is_running(machine->boot_id)) return NULL;
  if (!model->kernel_symbols) model->kernel_symbols = kernel_symbols_read();
  return kernel_symbol_at(model->kernel_symbols, address);
}

static void name_stack(const struct process *process, uint32_t id, struct kernel_cost *cost) {
  g_autoptr(GString) stack = g_string_new(NULL);
  for (const struct node *node = process_node(process, id); node; node = node->parent) {
    const char *symbol = symbol_at(process, node->kernel_address);
    if (!symbol) continue;
    g_string_prepend(g_string_prepend(stack, stack->len ? ";" : ""), symbol);
    if (!cost->function) cost->function = nouns_intern(process->model->nouns, symbol);
  }
  if (stack->len)
    cost->stack = nouns_intern(process->model->nouns, stack->str);
  else if (id)
    notes_add(process->model->notes, NOTE_NO_KERNEL,
              "The kernel's functions have no names, so system time is given by call; merge on the "
              "host that ran, before it restarts, and have kernel.kptr_restrict set to 0.");
}

void kernel_costs_add(GArray *costs, const struct process *process, const struct naming *naming,
                      const struct segment_record *record) {
  static const enum cost_verb verbs[] = {
      [KERNEL_FOR_INTERRUPT] = COST_EXECUTES,  [KERNEL_FOR_FAULT] = COST_AWAITS_PAGE,
      [KERNEL_FOR_READ] = COST_READS_FILE,     [KERNEL_FOR_WRITE] = COST_WRITES_FILE,
      [KERNEL_FOR_ALLOCATOR] = COST_ALLOCATES, [KERNEL_FOR_CALL] = COST_EXECUTES};
  if (record->kernel_entry >= G_N_ELEMENTS(verbs)) return;
  enum cost_verb verb = verbs[record->kernel_entry];
  /* A timed call counts where the program makes it. */
  bool is_timed = VERB_IS_IN(verb, FILE_VERBS);
  struct call_path path =
      call_path_at_address(process, record->node, is_timed ? 0 : record->kernel.instruction);
  struct kernel_cost row = {cost_in(&path, verb), .call = call_of(process, record)};
  row.cost.array = verb == COST_EXECUTES ? NULL : naming_context(naming, record->context);
  row.cost.object = process_object(process, record->object);
  row.cost.seconds = (double)record->kernel.time / 1e9;
  row.cost.count = (double)record->kernel.samples;
  name_stack(process, record->cause_node, &row);
  g_array_append_val(costs, row);
}
