/* Copies one real segment into a folder as each rank of a large job, to time their merging.
 * Ranks of messages are moved along, so that each rank has neighbours of its own. */
#include "format/records.h"
#include "format/segment.h"

#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static struct segment_header *read_segment(const char *path) {
  struct segment_header header;
  FILE *in = fopen(path, "rb");
  if (!in) err(1, "%s", path);
  if (fread(&header, sizeof header, 1, in) != 1 || header.used < sizeof header)
    errx(1, "%s is no segment", path);
  struct segment_header *segment = malloc(header.used);
  if (!segment || fseek(in, 0, SEEK_SET) != 0 || fread(segment, header.used, 1, in) != 1)
    errx(1, "cannot read all of %s", path);
  fclose(in);
  return segment;
}

static void move_peers_of(struct segment_chunk *chunk, uint32_t ranks) {
  struct segment_record *records = (struct segment_record *)(chunk + 1);
  for (uint32_t i = 0; i < chunk->count; i++)
    if (records[i].kind == RECORD_TRANSFER && records[i].transfer.peer)
      records[i].transfer.peer = records[i].transfer.peer % ranks + 1;
}

static void move_peers(struct segment_header *segment) {
  struct segment_chunk *chunk;
  for (uint64_t at = sizeof *segment; at + sizeof *chunk <= segment->used; at += chunk->size) {
    chunk = (struct segment_chunk *)((char *)segment + at);
    if (!chunk->size) return;
    if (chunk->kind == CHUNK_RECORDS) move_peers_of(chunk, segment->rank_count);
  }
}

static void write_segment(const char *folder, const struct segment_header *segment) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%d" SEGMENT_SUFFIX, folder, segment->rank);
  FILE *out = fopen(path, "wb");
  if (!out || fwrite(segment, segment->used, 1, out) != 1 || fclose(out) != 0) err(1, "%s", path);
}

int main(int argc, char **argv) {
  long ranks = argc == 4 ? strtol(argv[2], NULL, 10) : 0;
  if (ranks < 1 || ranks > INT32_MAX) errx(2, "usage: replicate SEGMENT RANKS FOLDER");
  struct segment_header *segment = read_segment(argv[1]);
  segment->rank_count = ranks;
  for (segment->rank = 0; segment->rank < ranks; segment->rank++) {
    write_segment(argv[3], segment);
    move_peers(segment);
  }
  free(segment);
  return 0;
}
