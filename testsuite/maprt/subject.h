/* The slots of subject.c, by their ids. */
#ifndef PARLANCE_TESTSUITE_MAPRT_SUBJECT_H
#define PARLANCE_TESTSUITE_MAPRT_SUBJECT_H

enum slot { TOUCH = 1, ARRAY, REGION, BARRIER, CRITICAL, TASK, SLOTS };
enum { SHORT_THREADS = 500 };

#endif
