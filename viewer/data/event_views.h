/* The columns of the views of waits, files, messages and what the program declared. */
#ifndef PARLANCE_VIEWER_DATA_EVENT_VIEWS_H
#define PARLANCE_VIEWER_DATA_EVENT_VIEWS_H

#include "viewer/data/view.h"

extern const struct column wait_columns[];
extern const struct column file_columns[];
extern const struct column message_columns[];
extern const struct column phase_columns[];
extern const struct column sentence_columns[];
extern const struct column change_columns[];
extern const struct column path_columns[];

#endif
