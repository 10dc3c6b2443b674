/* Reads /proc/kallsyms, each line of which has an address, a letter for its kind, and a name. */
#include "nvmodel/machine/kernel_symbols.h"

#include "format/segment.h"
#include "nvmodel/containers/by_address.h"

#include <string.h>

struct kernel_symbol {
  uint64_t address;
  char *name;
};

bool kernel_is_running(const char *boot_id) {
  static char *present;
  if (!present) g_file_get_contents(BOOT_ID_FILE, &present, NULL, NULL);
  return present && strncmp(present, boot_id, strcspn(present, "\n")) == 0;
}

static void clear_symbol(void *symbol) { g_free(((struct kernel_symbol *)symbol)->name); }

GArray *kernel_symbols_read(void) {
  GArray *symbols = g_array_new(FALSE, FALSE, sizeof(struct kernel_symbol));
  g_array_set_clear_func(symbols, clear_symbol);
  g_autofree char *text = NULL;
  g_file_get_contents("/proc/kallsyms", &text, NULL, NULL);
  for (char *line = text, *end; line && (end = strchr(line, '\n')); line = end + 1) {
    struct kernel_symbol symbol = {g_ascii_strtoull(line, &line, 16), NULL};
    if (!symbol.address || end - line <= 3 || !strchr("tTwW", line[1])) continue;
    /* After a dot comes what the compiler has added, and after a tab the module. */
    symbol.name = g_strndup(line + 3, 1 + strcspn(line + 4, ".\t\n"));
    g_array_append_val(symbols, symbol);
  }
  g_array_sort(symbols, compare_addresses);
  return symbols;
}

const char *kernel_symbol_at(GArray *symbols, uint64_t address) {
  size_t count = count_at_or_below(symbols, address);
  return count ? g_array_index(symbols, struct kernel_symbol, count - 1).name : NULL;
}
