/* The two ways in from a probe. All that they reach is built without vector registers, and calls
 * nothing in the C library. */
#ifndef PARLANCE_MAPRT_REQUESTS_H
#define PARLANCE_MAPRT_REQUESTS_H

void request_serve(unsigned long request, unsigned long value);
void request_preserving(void);

#endif
