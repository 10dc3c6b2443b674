/* The two ways in from a probe. All that they reach is built without vector registers, and calls
 * nothing in the C library. */
#ifndef PARLANCE_MAPRT_COUNTING_REQUESTS_H
#define PARLANCE_MAPRT_COUNTING_REQUESTS_H

void request_serve(unsigned long request, unsigned long value, unsigned long weight);
void request_preserving(void);

/* Serves what the quick path could not: all of a request if `done` is zero, and otherwise what
 * follows that many of its tallies. */
void request_finish(unsigned long request, unsigned long value, unsigned long weight,
                    unsigned long done);

#endif
