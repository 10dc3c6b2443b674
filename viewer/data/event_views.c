/* The columns of the views of events. Waits, calls and messages are timed one by one, not sampled.
 */
#include "viewer/data/event_views.h"

#include <stddef.h>

const struct column wait_columns[] = {
    {"wait", "kind", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"on", "object", COLUMN_TEXT, 3, BASIS_KNOWN, NULL},
    {"suffered at", "file", COLUMN_LOCATION, 1, BASIS_KNOWN, "line"},
    {"in", "place", COLUMN_TEXT, 6, BASIS_KNOWN, NULL},
    {"time", "seconds", COLUMN_SHARE, 0, BASIS_KNOWN, NULL},
    {"count", "count", COLUMN_COUNT, 4, BASIS_KNOWN, NULL},
    {"array", "array", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"caused at", "cause_file", COLUMN_LOCATION, 2, BASIS_KNOWN, "cause_line"},
    {"by", "cause_function", COLUMN_TEXT, 5, BASIS_KNOWN, NULL},
    {NULL},
};

const struct column file_columns[] = {
    {"file", "name", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"array", "array", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"time", "seconds", COLUMN_SHARE, 0, BASIS_KNOWN, NULL},
    {"read", "bytes_read", COLUMN_BYTES, 1, BASIS_KNOWN, NULL},
    {"written", "bytes_written", COLUMN_BYTES, 2, BASIS_KNOWN, NULL},
    {"calls", "calls", COLUMN_COUNT, 3, BASIS_KNOWN, NULL},
    {NULL},
};

const struct column message_columns[] = {
    {"array", "array", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"communicator", "communicator", COLUMN_TEXT, 3, BASIS_KNOWN, NULL},
    {"direction", "direction", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"from", "from_rank", COLUMN_NUMBER, 0, BASIS_KNOWN, NULL},
    {"to", "to_rank", COLUMN_NUMBER, 0, BASIS_KNOWN, NULL},
    {"bytes", "bytes", COLUMN_BYTES, 0, BASIS_KNOWN, NULL},
    {"calls", "calls", COLUMN_COUNT, 2, BASIS_KNOWN, NULL},
    {"time", "seconds", COLUMN_SHARE, 1, BASIS_KNOWN, NULL},
    {NULL},
};

const struct column phase_columns[] = {
    {"phase", "name", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    METRIC_COLUMN(seconds, COLUMN_SHARE, 0),
    METRIC_COLUMN(stall_seconds, COLUMN_SHARE, 1),
    METRIC_COLUMN(wait_seconds, COLUMN_SHARE, 2),
    METRIC_COLUMN(bytes_read, COLUMN_BYTES, 3),
    METRIC_COLUMN(bytes_written, COLUMN_BYTES, 4),
    METRIC_COLUMN(io_bytes, COLUMN_TRANSFER, 5),
    METRIC_COLUMN(sent_bytes, COLUMN_TRANSFER, 6),
    METRIC_COLUMN(received_bytes, COLUMN_TRANSFER, 7),
    {NULL},
};

const struct column sentence_columns[] = {
    {"level", "level", COLUMN_TEXT, 4, BASIS_KNOWN, NULL},
    {"verb", "verb", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"noun", "noun", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    METRIC_COLUMN(seconds, COLUMN_SHARE, 0),
    {"self", "self_seconds", COLUMN_SHARE, 1, BASIS_SAMPLED, NULL},
    METRIC_COLUMN(stall_seconds, COLUMN_SHARE, 5),
    METRIC_COLUMN(wait_seconds, COLUMN_SHARE, 6),
    METRIC_COLUMN(bytes_read, COLUMN_BYTES, 2),
    METRIC_COLUMN(bytes_written, COLUMN_BYTES, 3),
    METRIC_COLUMN(io_bytes, COLUMN_TRANSFER, 7),
    METRIC_COLUMN(sent_bytes, COLUMN_TRANSFER, 8),
    METRIC_COLUMN(received_bytes, COLUMN_TRANSFER, 9),
    {NULL},
};

const struct column change_columns[] = {
    {"at", "time", COLUMN_SECONDS, 0, BASIS_KNOWN, NULL},
    {"rank", "rank", COLUMN_NUMBER, 4, BASIS_KNOWN, NULL},
    {"what", "what", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"old", "old", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"new", "new", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"waiting", "wait_share_before", COLUMN_FRACTION, 0, BASIS_KNOWN, NULL},
    {"then", "wait_share_after", COLUMN_FRACTION, 0, BASIS_KNOWN, NULL},
    {"a region", "region_seconds_before", COLUMN_SECONDS, 1, BASIS_KNOWN, NULL},
    {"then", "region_seconds_after", COLUMN_SECONDS, 2, BASIS_KNOWN, NULL},
    {"a point", "point_seconds_before", COLUMN_SECONDS, 5, BASIS_KNOWN, NULL},
    {"then", "point_seconds_after", COLUMN_SECONDS, 6, BASIS_KNOWN, NULL},
    {NULL},
};

const struct column path_columns[] = {
    {"construct", "construct", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"at", "file", COLUMN_LOCATION, 1, BASIS_KNOWN, "line"},
    {"function", "function", COLUMN_TEXT, 3, BASIS_KNOWN, NULL},
    {"array", "array", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"activity", "activity", COLUMN_TEXT, 2, BASIS_KNOWN, NULL},
    METRIC_COLUMN(seconds, COLUMN_SECONDS, 0),
    {"of the path", "share", COLUMN_FRACTION, 0, BASIS_KNOWN, NULL},
    {NULL},
};
