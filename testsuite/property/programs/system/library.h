// Stands for an installed library, such as zlib or Armadillo.
#include "../tally.h"

#define DECLARE_LIBRARY(T)                                                                         \
  struct stream_##T { T *next; };                                                                  \
  EXTERN void library_step_##T(struct stream_##T *stream, int n);                                  \
  EXTERN void library_visit_##T(void *box);
FOR_EACH_TYPE(DECLARE_LIBRARY)

#ifdef __cplusplus
template <class T> class LibraryView {
  T *begin;
  int n;

public:
  LibraryView(T *begin, int n) : begin(begin), n(n) {}
  void fill() { for (int i = 0; i < n; i++) W(begin[i]) = 1; }
};
#endif
