/* Each thread keeps a cache of short messages, and replaces one after another, with about
 * a microsecond's work for each allocation. The argument is the number of messages. */
#include <stdio.h>
#include <stdlib.h>

enum { CACHES = 16, SLOTS = 4096, STIRS = 14 };

typedef struct {
  int length;
  unsigned words[];
} Message;

/* Each step needs the last, so that no compiler can shorten the work. */
static unsigned stir(unsigned word) {
  for (int i = 0; i < STIRS; i++) word = (word ^ word >> 15) * 1664525 + 1;
  return word;
}

static Message *new_message(int length, unsigned word) {
  Message *message = malloc(sizeof *message + length * sizeof *message->words);
  if (!message) exit(1);
  message->length = length;
  for (int i = 0; i < length; i++) message->words[i] = word = stir(word);
  return message;
}

static long retire(Message *message) {
  if (!message) return 0;
  long sum = 0;
  for (int i = 0; i < message->length; i++) sum += message->words[i];
  free(message);
  return sum;
}

static long fill_cache(long messages, unsigned seed) {
  Message **cache = calloc(SLOTS, sizeof *cache);
  if (!cache) exit(1);
  long sum = 0;
  for (long i = 0; i < messages; i++) {
    seed = seed * 1664525 + 1013904223;
    unsigned slot = (seed >> 8) % SLOTS;
    sum += retire(cache[slot]);
    cache[slot] = new_message(4 + (seed >> 26), slot);
  }
  for (int slot = 0; slot < SLOTS; slot++) sum += retire(cache[slot]);
  free(cache);
  return sum;
}

int main(int argc, char **argv) {
  long messages = argc > 1 ? strtol(argv[1], NULL, 10) : 1, sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < CACHES; i++) sum += fill_cache(messages / CACHES, i);
  printf("%ld\n", sum);
  return 0;
}
