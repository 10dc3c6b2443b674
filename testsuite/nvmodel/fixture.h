/* Builds a one-unit program and its segment by hand, merges them, and queries the profile. */
#ifndef PARLANCE_TESTSUITE_NVMODEL_FIXTURE_H
#define PARLANCE_TESTSUITE_NVMODEL_FIXTURE_H

#include "format/records.h"
#include "format/segment.h"
#include "format/table.h"
#include "nvmodel/merge/merge.h"
#include "nvmodel/profile/profile.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>

#include <cmocka.h>

#define TEST(name) cmocka_unit_test_setup_teardown(name, fixture_start, fixture_end)
/* Hand-made threads are mostly unsampled. */
#define NOTES "(SELECT * FROM notes WHERE kind != 'unsampled')"
#define NONE TABLE_NONE
#define SECOND UINT64_C(1000000000)
#define SOURCE_TEXT "int main(void) {}\n"
#define SOURCE_HASH 0x85c64429d30c1b9UL

enum { FIRST_SLOT = 100, BIAS = 0x10000000, RESULT = 0, OBJECT = 1, ARGUMENT = 2 };
enum { SCOPES, ARRAYS, SITES, CALLS, FLOWS, LINKS, CHECKS, STRINGS, PARTS };

/* It starts as one process that ends well, with two threads that live for ten seconds. */
extern struct fixture {
  char *folder, *program, *segment, *profile;
  GByteArray *parts[PARTS], *chunks;
  uint32_t slot_count, node_count, context_count, name_count;
  struct segment_header header;
  struct segment_thread threads[2];
  struct run_facts facts;
} fixture;

int fixture_start(void **state);
int fixture_end(void **state);

table_string text(const char *string);
uint32_t new_slot(void);
/* These return an index into the table. */
uint32_t add_scope(uint32_t kind, uint32_t parent, const char *name, uint32_t line, uint32_t last);
uint32_t add_array(const char *name, uint32_t storage, uint32_t flags, uint32_t line);
struct table_scope *scope_at(uint32_t index);
struct table_array *array_at(uint32_t index);
/* These return a slot. An access moves eight bytes. */
uint32_t add_site(uint32_t scope, uint32_t line, uint32_t verbs, const char *name);
uint32_t add_call(uint32_t scope, uint32_t line, const char *callee);
struct table_site *last_site(void);
void add_link(uint32_t kind, const char *name, const char *other);
/* A check of `scope` that has chosen clean code. It is numbered after the slots, so it comes last.
 */
void add_busy_check(uint32_t scope, bool is_closed);
/* Adds to the latest call. */
void add_flow(uint32_t from, uint32_t to, const char *name, const char *path);

/* These return an id in the segment. */
uint32_t add_node(uint32_t parent, uint32_t slot);
uint32_t add_context(struct segment_context context);
/* With an id, it renames. */
uint32_t add_name(struct segment_name name);
uint32_t add_heap(uint32_t origin, uint64_t bytes);
/* `name = malloc(800)` */
uint32_t add_allocation(uint32_t scope, uint32_t line, const char *name);
void add_record(uint32_t thread, struct segment_record record);
void add_count(uint32_t node, uint32_t slot, uint32_t context, uint64_t amount);
void add_sample(uint32_t node, uint64_t address, uint32_t context, uint64_t seconds);

/* main { a = malloc(); b = malloc(); for { ... } } */
struct looping_main {
  uint32_t main, loop; /* scopes */
  uint32_t a, b;       /* contexts */
  uint32_t in_loop;    /* a node */
};
struct looping_main add_looping_main(void);

GByteArray *table_bytes(void);
GByteArray *segment_bytes(void);
void write_file(const char *path, const GByteArray *bytes);
/* An ELF file that holds only the tables. */
void write_program(const GByteArray *tables);
void merge_folder(void);
/* Writes the program, unless there is one, and the segment, and merges. */
void merge(void);

/* Rows joined by `;` and columns by ` `, with `-` for NULL. The caller frees it. */
char *select_rows(sqlite3 *db, const char *sql);
char *query(const char *sql);

#define assert_rows(sql, expected)                                                                 \
  do {                                                                                             \
    g_autofree char *rows = query(sql);                                                            \
    assert_string_equal(rows, expected);                                                           \
  } while (0)

#endif
