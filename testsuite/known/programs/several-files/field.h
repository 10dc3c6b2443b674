// What the files of this program share.
struct field { int n; double *values; };
extern double forcing[];
void *checked(unsigned long bytes);
void field_init(struct field *field, int n);
double relax(struct field *to, const struct field *from);

static inline void clear(double *v, int n) {
  for (int i = 0; i < n; i++) v[i] = 0;
}
