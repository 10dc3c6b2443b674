/* Keeps optimisers from dropping memory that a test only allocates. */
void use(void *memory) { __asm__ volatile("" : : "r"(memory) : "memory"); }
void use_(void *memory) { use(memory); }
void use_too_(void *memory) { use(memory); }
