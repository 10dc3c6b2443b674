/* A chained hash table. Each chain has a spin lock, which is only ever held for one look-up, so
 * threads with different requests share nothing. Communicators, which they do share, are
 * remembered by each thread. */
#include "maprt/adaptors/mpi/handles.h"

#include "maprt/segment/segment.h"

#include <stdlib.h>
#include <string.h>

enum { BUCKET_BITS = 12, REMEMBERED_BITS = 2 };

struct entry {
  struct entry *next;
  uintptr_t handle;
  enum handle_kind kind;
  struct request request; /* other kinds have only its channel */
  struct memory *memory;
};

struct copy {
  struct copy *next;
  size_t size;
  unsigned char data[];
};

static struct bucket {
  _Alignas(CACHE_LINE) bool is_locked;
  uint32_t serials;
  struct entry *first, *vacant;
  struct copy *copies;
} buckets[1 << BUCKET_BITS];

/* How often a communicator has been dropped, plus one. */
static _Alignas(CACHE_LINE) uint64_t era = 1;

static _Thread_local struct remembered {
  uintptr_t handle;
  uint64_t era;
  struct channel channel;
} remembered[1 << REMEMBERED_BITS];

static struct bucket *lock(uintptr_t handle) {
  struct bucket *bucket = &buckets[hash_index(handle, BUCKET_BITS)];
  while (__atomic_test_and_set(&bucket->is_locked, __ATOMIC_ACQUIRE))
    system_call(SYS_sched_yield, 0, 0, 0, 0);
  return bucket;
}

static void unlock(struct bucket *bucket) { __atomic_clear(&bucket->is_locked, __ATOMIC_RELEASE); }

/* The link that leads to the entry, or the null one at the end of its chain. */
static struct entry **link_to(struct bucket *bucket, enum handle_kind kind, uintptr_t handle) {
  struct entry **link = &bucket->first;
  while (*link && ((*link)->handle != handle || (*link)->kind != kind)) link = &(*link)->next;
  return link;
}

static struct entry *new_entry(struct bucket *bucket) {
  struct entry *entry = bucket->vacant;
  if (!entry) return malloc(sizeof *entry);
  bucket->vacant = entry->next;
  return entry;
}

static void put(enum handle_kind kind, uintptr_t handle, const struct request *request,
                struct memory *memory) {
  struct bucket *bucket = lock(handle);
  struct entry **link = link_to(bucket, kind, handle);
  struct entry *next = *link ? (*link)->next : NULL;
  if (!*link) *link = new_entry(bucket);
  if (*link) {
    **link = (struct entry){next, handle, kind, *request, memory};
    (*link)->request.serial = ++bucket->serials;
  } else {
    segment_count_loss(LOSS_RECORDS);
  }
  unlock(bucket);
}

/* Each of the two may be null. */
static FAST_PATH bool get(enum handle_kind kind, uintptr_t handle, struct request *request,
                          struct memory **memory) {
  struct bucket *bucket = lock(handle);
  const struct entry *entry = *link_to(bucket, kind, handle);
  if (entry && request) *request = entry->request;
  if (entry && memory) *memory = entry->memory;
  unlock(bucket);
  return entry != NULL;
}

static void drop(enum handle_kind kind, uintptr_t handle, uint32_t serial) {
  struct bucket *bucket = lock(handle);
  struct entry **link = link_to(bucket, kind, handle), *entry = *link;
  if (entry && (kind != HANDLE_REQUEST || entry->request.serial == serial)) {
    *link = entry->next;
    entry->next = bucket->vacant;
    bucket->vacant = entry;
  }
  unlock(bucket);
}

static bool look_up_channel(enum handle_kind kind, uintptr_t handle, struct channel *channel) {
  struct request request;
  if (!get(kind, handle, &request, NULL)) return false;
  *channel = request.channel;
  return true;
}

bool handles_get_channel(enum handle_kind kind, uintptr_t handle, struct channel *channel) {
  if (kind != HANDLE_COMMUNICATOR) return look_up_channel(kind, handle, channel);
  struct remembered *known = &remembered[hash_index(handle, REMEMBERED_BITS)];
  uint64_t now = LOAD(era);
  if (UNLIKELY(known->handle != handle || known->era != now)) {
    if (!look_up_channel(kind, handle, &known->channel)) return false;
    known->handle = handle;
    known->era = now;
  }
  *channel = known->channel;
  return true;
}

void handles_put_channel(enum handle_kind kind, uintptr_t handle, const struct channel *channel) {
  put(kind, handle, &(struct request){.channel = *channel}, NULL);
}

void handles_drop(enum handle_kind kind, uintptr_t handle) {
  drop(kind, handle, 0);
  if (kind == HANDLE_COMMUNICATOR) __atomic_add_fetch(&era, 1, __ATOMIC_RELEASE);
}

bool handles_get_request(uintptr_t handle, struct request *request) {
  return get(HANDLE_REQUEST, handle, request, NULL);
}

void handles_put_request(uintptr_t handle, const struct request *request) {
  put(HANDLE_REQUEST, handle, request, NULL);
}

void handles_drop_request(uintptr_t handle, uint32_t serial) {
  drop(HANDLE_REQUEST, handle, serial);
}

struct memory *handles_get_memory(enum handle_kind kind, uintptr_t handle) {
  struct memory *memory;
  return get(kind, handle, NULL, &memory) ? memory : NULL;
}

void handles_put_memory(enum handle_kind kind, uintptr_t handle, struct memory *memory) {
  put(kind, handle, &(struct request){0}, memory);
}

const void *handles_intern(const void *data, size_t size) {
  uintptr_t hash = 0;
  for (size_t i = 0; i < size; i++) hash = hash * 31 + ((const unsigned char *)data)[i];
  struct bucket *bucket = lock(hash);
  struct copy *copy = bucket->copies;
  while (copy && (copy->size != size || memcmp(copy->data, data, size) != 0)) copy = copy->next;
  if (!copy && (copy = malloc(sizeof *copy + size))) {
    *copy = (struct copy){bucket->copies, size};
    memcpy(copy->data, data, size);
    bucket->copies = copy;
  }
  unlock(bucket);
  return copy ? copy->data : NULL;
}
