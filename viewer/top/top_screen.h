/* Shows frames on a whole terminal, and takes the user's keys. */
#ifndef PARLANCE_VIEWER_TOP_TOP_SCREEN_H
#define PARLANCE_VIEWER_TOP_TOP_SCREEN_H

#include "viewer/top/top_frame.h"

/* False unless standard input and output are a terminal that can be drawn on. */
bool top_screen_open(void);
void top_screen_close(void);

void top_screen_draw(const struct top_frame *frame);

enum top_input { INPUT_NONE, INPUT_REDRAW, INPUT_QUIT };

/* Waits up to MILLISECONDS for a key, and acts on it. */
enum top_input top_screen_take_key(int milliseconds);

#endif
