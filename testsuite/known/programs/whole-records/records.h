struct pair { int first[8], second[8]; };
struct inner { int count, cells[8]; };
struct bytes { int low[8], high[8]; };
struct kept { int count, low[8], high[8]; };

void copy(struct pair *to, const struct pair *from);
void clear(struct inner *inner);
void zero(void *memory, unsigned long bytes);
void set(struct kept *kept);
