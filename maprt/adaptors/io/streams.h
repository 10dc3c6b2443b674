/* What the adaptor of stdio reports. stdio's own system calls are not seen, nor are the characters
 * that macros move, so both are worked out from the state of a stream's buffer. All keep errno. */
#ifndef PARLANCE_MAPRT_ADAPTORS_IO_STREAMS_H
#define PARLANCE_MAPRT_ADAPTORS_IO_STREAMS_H

#include "maprt/events/files.h"

struct stream_call {
  struct file_call file;
  FILE *stream;
  size_t held;      /* by the buffer at the start: yet to be read, or yet to be written out */
  size_t put_back;  /* of those, the ones that have been counted as read */
  const char *next; /* where the first of them was */
  long offset;      /* in the file, for a scan; negative if it is not known */
  bool flushes_all;
};

/* `most` is how many bytes the call may move. */
void stream_begin_read(struct stream_call *call, FILE *stream, size_t most);
void stream_begin_write(struct stream_call *call, FILE *stream, size_t most);
/* These three are only for a call that is measured. Less than no bytes is a failure. */
void stream_end_block(struct stream_call *call, const void *buffer, long bytes);
/* Text is read from a stream without a buffer one byte at a time. */
void stream_end_text(struct stream_call *call, const void *buffer, long bytes);
void stream_end_character(struct stream_call *call, long bytes);

/* Scanning does not tell how much it has read. */
void stream_begin_scan(struct stream_call *call, FILE *stream);
void stream_end_scan(struct stream_call *call);
/* The stream may be null. */
void stream_begin_flush(struct stream_call *call, FILE *stream);
void stream_end_flush(struct stream_call *call);

/* Counts a character that the buffer has room for, if it is like the last one. */
bool stream_count_character(const FILE *stream);

enum { KEPT_STREAMS = 1 << 12 };
extern HIDDEN bool streams_with_characters[KEPT_STREAMS];

static FAST_PATH unsigned stream_index(const FILE *stream) {
  return (unsigned)stream->_fileno % KEPT_STREAMS;
}

/* Whether the stream's characters are being moved unseen. */
static FAST_PATH bool stream_has_characters(const FILE *stream) {
  return PEEK(streams_with_characters[stream_index(stream)]);
}

static FAST_PATH void stream_expect_characters(const FILE *stream) {
  if (UNLIKELY(!stream_has_characters(stream)))
    POKE(streams_with_characters[stream_index(stream)], true);
}

/* Counts the characters that have been moved unseen. */
void stream_settle(FILE *stream);
/* A seek may fill the buffer, and so is timed. */
void stream_begin_seek(struct file_call *call, FILE *stream);
void stream_end_seek(struct file_call *call, const FILE *stream);
/* `file_closed` ends it. */
void stream_begin_close(struct file_call *call, FILE *stream);
/* Counts what is left to count in all streams. */
void streams_settle(void);

#endif
