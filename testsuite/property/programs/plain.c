// Never has probes. With -DLIBRARY it is the installed library, and with -DNAMES the part of the
// program that names its globals.
#include "parts.h"

#if defined LIBRARY
#define DEFINE(T)                                                                                  \
  void library_step_##T(struct stream_##T *s, int n) { for (int i = 0; i < n; i++) RW(s->next[i])++; } \
  void library_visit_##T(void *state) {                                                            \
    struct box_##T *box = state;                                                                   \
    for (int i = 0; i < box->n; i++) RW(box->data[i])++;                                           \
  }
#elif defined NAMES
void plain_named(int n) { plain_fill_int(named, n); }
#define DEFINE(T) void plain_shared_##T(int n) { plain_fill_##T(shared_##T, n); }
#else
#define DEFINE(T)                                                                                  \
  void plain_fill_##T(T *a, int n) { for (int i = 0; i < n; i++) RW(a[i])++; }                     \
  void plain_box_##T(struct box_##T *box) { plain_fill_##T(box->data, box->n); }                   \
  void *plain_thread_##T(void *box) { return plain_box_##T(box), NULL; }                           \
  void plain_pull_##T(T *(*give)(void), int n) { plain_fill_##T(give(), n); }                      \
  void plain_rows_##T(T **rows, int n) { plain_fill_##T(rows[1], n); }                             \
  void plain_number_##T(unsigned long address, int n) { plain_fill_##T((T *)address, n); }
#endif
FOR_EACH_TYPE(DEFINE)
