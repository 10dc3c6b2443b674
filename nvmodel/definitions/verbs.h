/* The verbs, and the groups that they form. SQL and rules name a group as `IN ($FILE_VERBS)`. */
#ifndef PARLANCE_NVMODEL_DEFINITIONS_VERBS_H
#define PARLANCE_NVMODEL_DEFINITIONS_VERBS_H

#include <stdbool.h>
#include <stdint.h>

/* Each verb's id, name and level. */
#define EACH_VERB(VERB)                                                                            \
  VERB(COST_READS, "reads", "source")                                                              \
  VERB(COST_WRITES, "writes", "source")                                                            \
  VERB(COST_ENTERS, "enters", "source")                                                            \
  VERB(COST_ITERATES, "iterates", "source")                                                        \
  VERB(COST_WAITS_AT_BARRIER, "waits at barrier", "runtime")                                       \
  VERB(COST_IDLES, "idles", "runtime")                                                             \
  VERB(COST_WAITS_FOR_LOCK, "waits for lock", "runtime")                                           \
  VERB(COST_IS_PROFILED, "is profiled", "runtime")                                                 \
  VERB(COST_ALLOCATES, "allocates", "runtime")                                                     \
  VERB(COST_EXECUTES, "executes", "machine")                                                       \
  VERB(COST_USES_STACK, "uses the stack", "machine")                                               \
  VERB(COST_STALLS, "stalls", "machine")                                                           \
  VERB(COST_STALLS_UNNAMED, "stalls on unnamed memory", "machine")                                 \
  VERB(COST_FAULTS, "faults", "machine")                                                           \
  VERB(COST_AWAITS_PAGE, "awaits page", "machine")                                                 \
  VERB(COST_IS_UNSAMPLED, "is unsampled", "machine")                                               \
  VERB(COST_WAITS_FOR_TASKS, "waits for tasks", "runtime")                                         \
  VERB(COST_WAITS_FOR_CONDITION, "waits for condition", "runtime")                                 \
  VERB(COST_WAITS_TO_JOIN, "waits to join", "runtime")                                             \
  VERB(COST_WAITS_FOR_SENDER, "waits for sender", "runtime")                                       \
  VERB(COST_WAITS_FOR_RECEIVER, "waits for receiver", "runtime")                                   \
  VERB(COST_WAITS_AT_COLLECTIVE, "waits at collective", "runtime")                                 \
  VERB(COST_SLEEPS, "sleeps", "machine")                                                           \
  VERB(COST_STARTS_OR_ENDS_MPI, "starts or ends MPI", "runtime")                                   \
  VERB(COST_READS_FILE, "reads file", "runtime")                                                   \
  VERB(COST_WRITES_FILE, "writes file", "runtime")                                                 \
  VERB(COST_SENDS, "sends", "runtime")                                                             \
  VERB(COST_RECEIVES, "receives", "runtime")                                                       \
  VERB(COST_IS_PAUSED, "is paused", "runtime")                                                     \
  VERB(COST_OPERATES, "operates", "source")                                                        \
  VERB(COST_RAISES_EVENT, "raises event", "machine")                                               \
  VERB(COST_MAPS_FILE, "maps file", "runtime")                                                     \
  VERB(COST_STOPS, "stops", "runtime")

#define VERB_ID(id, name, level) id,
enum cost_verb { EACH_VERB(VERB_ID) COST_VERBS };

/* A group has a bit for each of its verbs. One that SQL uses is also listed in expansion.c. */
typedef uint64_t verb_group;
#define VERB_BIT(verb) ((verb_group)1 << COST_##verb)
#define VERB_IS_IN(verb, group) ((((group) >> (verb)) & 1) != 0)
#define ALL_VERBS (VERB_BIT(VERBS) - 1)

/* What probes count. */
#define ACCESS_VERBS (VERB_BIT(READS) | VERB_BIT(WRITES))
#define CONTROL_VERBS (VERB_BIT(ENTERS) | VERB_BIT(ITERATES))

/* What samples find. */
#define STALL_VERBS (VERB_BIT(STALLS) | VERB_BIT(STALLS_UNNAMED))
#define PAGING_VERBS (VERB_BIT(AWAITS_PAGE) | VERB_BIT(ALLOCATES))
#define SAMPLED_VERBS (VERB_BIT(EXECUTES) | VERB_BIT(USES_STACK) | STALL_VERBS | PAGING_VERBS)

/* What shows that a line touched an array. */
#define TOUCH_VERBS (ACCESS_VERBS | VERB_BIT(STALLS) | VERB_BIT(FAULTS) | VERB_BIT(AWAITS_PAGE))

#define FILE_VERBS (VERB_BIT(READS_FILE) | VERB_BIT(WRITES_FILE))
#define MESSAGE_VERBS (VERB_BIT(SENDS) | VERB_BIT(RECEIVES))
#define TRANSFER_VERBS (FILE_VERBS | MESSAGE_VERBS)

/* Waits for a thread of the team that has more work, and then all waits within a process. */
#define TEAM_WAIT_VERBS (VERB_BIT(WAITS_AT_BARRIER) | VERB_BIT(WAITS_TO_JOIN) | VERB_BIT(IDLES))
#define THREAD_WAIT_VERBS                                                                          \
  (TEAM_WAIT_VERBS | VERB_BIT(WAITS_FOR_LOCK) | VERB_BIT(WAITS_FOR_TASKS) |                        \
   VERB_BIT(WAITS_FOR_CONDITION))
#define RANK_WAIT_VERBS                                                                            \
  (VERB_BIT(WAITS_FOR_SENDER) | VERB_BIT(WAITS_FOR_RECEIVER) | VERB_BIT(WAITS_AT_COLLECTIVE))
#define WAIT_VERBS (THREAD_WAIT_VERBS | RANK_WAIT_VERBS)
/* Waits in which a thread still wants its processor. */
#define BUSY_WAIT_VERBS (VERB_BIT(WAITS_AT_BARRIER) | VERB_BIT(WAITS_FOR_TASKS) | RANK_WAIT_VERBS)

/* What happens at one moment, and has no time. */
#define MOMENT_VERBS                                                                               \
  (VERB_BIT(FAULTS) | VERB_BIT(RAISES_EVENT) | VERB_BIT(MAPS_FILE) | VERB_BIT(STOPS))
/* A thread has no part in the work just then, so these say nothing of what the run was doing. */
#define STANDBY_VERBS (VERB_BIT(IDLES) | VERB_BIT(WAITS_TO_JOIN) | VERB_BIT(STARTS_OR_ENDS_MPI))
/* Time that is neither work nor a wait for work, and that no change to the code would save. */
#define RESTING_VERBS (VERB_BIT(SLEEPS) | VERB_BIT(STARTS_OR_ENDS_MPI) | VERB_BIT(IS_PAUSED))

/* A row of a profile's table `verb`. */
struct verb {
  const char *name, *level;
  bool is_wait, is_sampled;
};

extern const struct verb cost_verbs[COST_VERBS];

/* NAME may be NULL, or no verb of ours. */
bool verb_name_is_in(const char *name, verb_group group);

#endif
