/* A chained hash table under a spin lock, which is only ever held for one look-up. */
#include "maprt/mpi/handles.h"

#include "maprt/segment.h"

#include <stdlib.h>
#include <string.h>

enum { BUCKET_BITS = 12 };

struct entry {
  struct entry *next;
  uintptr_t handle;
  enum handle_kind kind;
  struct request request; /* other kinds have only its channel */
};

struct rank_list {
  struct rank_list *next;
  int count;
  int ranks[];
};

static struct entry *buckets[1 << BUCKET_BITS], *vacant;
static struct rank_list *rank_lists;
static uint32_t serials;
static bool is_locked;

static void lock(void) {
  while (__atomic_test_and_set(&is_locked, __ATOMIC_ACQUIRE))
    system_call(SYS_sched_yield, 0, 0, 0, 0);
}

static void unlock(void) { __atomic_clear(&is_locked, __ATOMIC_RELEASE); }

/* The link that leads to the entry, or the null one at the end of its chain. */
static struct entry **link_to(enum handle_kind kind, uintptr_t handle) {
  struct entry **link = &buckets[scatter(handle) >> (64 - BUCKET_BITS)];
  while (*link && ((*link)->handle != handle || (*link)->kind != kind)) link = &(*link)->next;
  return link;
}

static struct entry *new_entry(void) {
  struct entry *entry = vacant;
  if (!entry) return malloc(sizeof *entry);
  vacant = entry->next;
  return entry;
}

static void put(enum handle_kind kind, uintptr_t handle, const struct request *request) {
  lock();
  struct entry **link = link_to(kind, handle);
  struct entry *next = *link ? (*link)->next : NULL;
  if (!*link) *link = new_entry();
  if (*link) {
    **link = (struct entry){next, handle, kind, *request};
    (*link)->request.serial = ++serials;
  } else {
    segment_count_loss(LOSS_RECORDS);
  }
  unlock();
}

static void vacate(struct entry **link) {
  struct entry *entry = *link;
  *link = entry->next;
  entry->next = vacant;
  vacant = entry;
}

bool handles_get_channel(enum handle_kind kind, uintptr_t handle, struct channel *channel) {
  lock();
  const struct entry *entry = *link_to(kind, handle);
  if (entry) *channel = entry->request.channel;
  unlock();
  return entry != NULL;
}

void handles_put_channel(enum handle_kind kind, uintptr_t handle, const struct channel *channel) {
  put(kind, handle, &(struct request){.channel = *channel});
}

void handles_drop_channel(enum handle_kind kind, uintptr_t handle) {
  lock();
  struct entry **link = link_to(kind, handle);
  if (*link) vacate(link);
  unlock();
}

bool handles_get_request(uintptr_t handle, struct request *request) {
  lock();
  const struct entry *entry = *link_to(HANDLE_REQUEST, handle);
  if (entry) *request = entry->request;
  unlock();
  return entry != NULL;
}

void handles_put_request(uintptr_t handle, const struct request *request) {
  put(HANDLE_REQUEST, handle, request);
}

void handles_drop_request(uintptr_t handle, uint32_t serial) {
  lock();
  struct entry **link = link_to(HANDLE_REQUEST, handle);
  if (*link && (*link)->request.serial == serial) vacate(link);
  unlock();
}

const int *handles_intern_ranks(const int *ranks, int count) {
  size_t size = (size_t)count * sizeof *ranks;
  struct rank_list *list = LOAD(rank_lists);
  for (; list; list = list->next)
    if (list->count == count && memcmp(list->ranks, ranks, size) == 0) return list->ranks;
  list = malloc(sizeof *list + size);
  if (!list) return NULL;
  list->count = count;
  memcpy(list->ranks, ranks, size);
  list->next = LOAD(rank_lists);
  while (!REPLACE(rank_lists, &list->next, list)) continue;
  return list->ranks;
}
