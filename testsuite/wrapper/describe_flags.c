/* For each flag on a line of its input, prints the flag, the number of words that follow it, its
 * routes, and whether a command with it makes code and names an output, as the wrapper sees them.
 */
#include "instrumenter/wrapper/invocation/command.h"

#include <stdio.h>

int main(void) {
  for (char word[256]; fgets(word, sizeof word, stdin);) {
    char *words[] = {g_strchomp(word), "a.c", "b.c", "c.c", "d.c", NULL};
    g_autofree char *usual = flag_respell(word);
    struct command *command = command_parse(words);
    if (usual) words[0] = usual;
    struct flag_match match = flag_find(words);
    printf("%s %zu %u %d %d\n", word, match.word_count - 1, match.flag->routes, command->makes_code,
           command->output != NULL);
    command_free(command);
  }
  return 0;
}
