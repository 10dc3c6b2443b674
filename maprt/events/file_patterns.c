/* Each thread has a course of its own through a file. What has been read is known to all, as one
 * range, so that a repeat may be missed, but none is made up. */
#include "maprt/events/file_patterns.h"

#include "maprt/events/names.h"

enum { COURSES = 8 };

static _Thread_local struct course {
  uint32_t name;
  uint8_t pattern;
  bool has_filled_in;        /* by the latest call */
  uint64_t end;              /* of the latest that counts */
  uint64_t jump_start, step; /* of the latest that did not follow on, from the one before it */
} courses[COURSES];

static struct range {
  uint64_t begin, end;
} ranges_read[MAX_NAMES + 1];

static enum file_pattern follow(struct course *course, uint64_t start, uint64_t end) {
  bool follows_on = start == course->end;
  course->end = end;
  if (follows_on) return FILE_SEQUENTIAL;
  uint64_t step = start - course->jump_start, earlier_step = course->step;
  course->jump_start = start;
  course->step = step;
  return step == earlier_step ? FILE_STRIDED : FILE_RANDOM;
}

/* A writer of records goes back to fill in a length, and then on where it was. */
static bool fills_in(struct course *course, uint64_t start, uint64_t bytes) {
  return course->has_filled_in = !course->has_filled_in && course->pattern == FILE_SEQUENTIAL &&
                                 bytes <= sizeof(uint64_t) && start < course->end;
}

static bool is_read_again(struct range *known, struct range read, bool is_sequential) {
  struct range old = {PEEK(known->begin), PEEK(known->end)};
  if (read.begin >= old.begin && read.end <= old.end) return true;
  if (read.begin <= old.end && read.end >= old.begin)
    read = (struct range){lesser(read.begin, old.begin), greater(read.end, old.end)};
  else if (!is_sequential && read.end - read.begin <= old.end - old.begin)
    return false;
  POKE(known->begin, read.begin);
  POKE(known->end, read.end);
  return false;
}

void file_pattern_note(uint32_t name, enum transfer_kind kind, uint64_t start, uint64_t bytes) {
  struct course *course = &courses[name % COURSES];
  struct range *known = &ranges_read[name];
  if (course->name != name) *course = (struct course){name, .end = start, .jump_start = start};
  if (kind != TRANSFER_WRITE || !fills_in(course, start, bytes))
    course->pattern = (uint8_t)follow(course, start, start + bytes);
  if (kind == TRANSFER_WRITE) {
    if (PEEK(known->end)) *known = (struct range){0};
  } else if (is_read_again(known, (struct range){start, start + bytes},
                           course->pattern == FILE_SEQUENTIAL)) {
    course->pattern = FILE_READ_AGAIN;
  }
}

enum file_pattern file_pattern_of(uint32_t name) {
  const struct course *course = &courses[name % COURSES];
  return course->name == name ? course->pattern : FILE_UNPLACED;
}
