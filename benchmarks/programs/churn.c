/* Each thread keeps a cache of short messages, and replaces one after another.
 * The argument is the number of messages. */
#include <stdio.h>
#include <stdlib.h>

enum { CACHES = 16, SLOTS = 4096 };

typedef struct {
  int length;
  int *words;
} Message;

static Message *new_message(int length, int first) {
  Message *message = malloc(sizeof *message);
  if (!message) exit(1);
  message->length = length;
  message->words = malloc(length * sizeof *message->words);
  if (!message->words) exit(1);
  for (int i = 0; i < length; i++) message->words[i] = first + i;
  return message;
}

static long retire(Message *message) {
  if (!message) return 0;
  long sum = 0;
  for (int i = 0; i < message->length; i++) sum += message->words[i];
  free(message->words);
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
