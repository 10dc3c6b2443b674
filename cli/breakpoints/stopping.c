/* A process stops itself in its own code, and records where. One that only sleeps, or that has no
 * runtime, is stopped from here. */
#include "cli/breakpoints/stopping.h"

#include "cli/live/snapshot_place.h"
#include "cli/live/targets.h"
#include "cli/profiles/segments.h"
#include "cli/steering/delivery.h"
#include "cli/usage/message.h"
#include "instrumenter/wrapper/system/proc.h"
#include "nvmodel/containers/for_each.h"
#include "nvmodel/profile/profile.h"
#include "viewer/data/rows.h"

#include <signal.h>
#include <string.h>

enum { NAP_MICROSECONDS = 10000, MOST_NAPS = 100, MOST_TOLD = 4 };

/* Outermost first, and last the line itself. */
static const char sentences_sql[] =
    "WITH RECURSIVE stop AS (SELECT c.* FROM cost c JOIN thread h ON h.id = c.thread "
    "WHERE h.tid = ?1 AND verb = (SELECT id FROM verb WHERE name = 'stops') "
    "ORDER BY c.rowid DESC LIMIT 1), outward(id, depth) AS (SELECT sas, 1 FROM stop "
    "UNION ALL SELECT parent, depth + 1 FROM outward JOIN sas USING (id)) "
    "SELECT iif(n.kind = 'loop', 'loop', iif(n.kind = 'construct', '', n.kind || ' ') || n.name) "
    "|| coalesce(' at ' || f.path || ':' || n.line, '') || ' ' "
    "|| coalesce(n.sentence_verb, 'executes') AS text, depth "
    "FROM outward JOIN sas s USING (id) JOIN noun n ON n.id = s.scope "
    "LEFT JOIN file f ON f.id = n.file UNION ALL "
    "SELECT coalesce('line ' || f.path || ':' || c.line, 'code with no line') "
    "|| coalesce(' faults on array ' || n.name, ' executes'), 0 FROM stop c "
    "LEFT JOIN file f ON f.id = c.file LEFT JOIN noun n ON n.id = c.array ORDER BY depth DESC";

struct halt {
  int pid, tid; /* the second is zero unless it has stopped itself */
};

/* A process of that number on another host is not the one here. */
static bool is_here(const struct segment_file *segment) {
  const struct segment_machine *machine = start_of_array(segment->machine);
  return !segment->machine->len || g_str_equal(machine->host, g_get_host_name());
}

static bool is_stopped(int pid) {
  g_autofree char *status = proc_read(pid, "status", NULL);
  return status && strstr(status, "\nState:\tT");
}

static GArray *list_halts(const struct running *run) {
  GArray *halts = g_array_new(FALSE, FALSE, sizeof(struct halt));
  g_autoptr(GPtrArray) targets = targets_read(run->segment_folder);
  for (unsigned i = 0; i < targets->len; i++) {
    const struct segment_file *target = targets->pdata[i];
    struct halt halt = {target->header.pid, targets_state(target)->stopped_thread};
    if (!is_stopped(halt.pid)) halt.tid = 0;
    if (is_here(target)) g_array_append_val(halts, halt);
  }
  g_auto(GStrv) paths = segment_paths(run->segment_folder);
  for (char **path = paths; *path; path++) {
    struct segment_header header = segments_header(*path);
    if ((header.flags & (SEGMENT_ATTACHED | SEGMENT_ENDED)) == SEGMENT_ATTACHED)
      g_array_append_val(halts, ((struct halt){header.pid, 0}));
  }
  return halts;
}

static bool have_all_stopped(const GArray *halts) {
  FOR_EACH(const struct halt, halt, halts) {
    if (!halt->tid) return false;
  }
  return true;
}

static void order_stop(const struct running *run, bool is_wanted) {
  deliver_without_waiting(run->segment_folder,
                          (struct control_order){.kind = ORDER_STOP, .number = is_wanted});
}

static void tell(sqlite3 *snapshot, struct halt halt) {
  g_autofree char *tid = g_strdup_printf("%d", halt.tid), *error = NULL;
  g_autoptr(Rows) rows = snapshot ? rows_query_about(snapshot, sentences_sql, tid, &error) : NULL;
  say("stopped process %d%s", halt.pid, rows && rows->count ? ", while:" : "");
  for (int row = 0; rows && row < rows->count; row++) say("  %s", rows_text(rows, row, "text"));
  if (halt.tid)
    say("to see that frame: gdb -p %d -ex up", halt.tid);
  else
    say("to see where: gdb -p %d", halt.pid);
}

void stop_run(const struct running *run) {
  g_autoptr(GArray) halts = NULL;
  order_stop(run, true);
  for (int naps = 0; !halts || (!have_all_stopped(halts) && naps < MOST_NAPS); naps++) {
    g_usleep(NAP_MICROSECONDS);
    if (halts) g_array_unref(halts);
    halts = list_halts(run);
  }
  order_stop(run, false);
  g_autoptr(GString) pids = g_string_new(NULL);
  FOR_EACH(const struct halt, halt, halts) {
    if (!halt->tid) kill(halt->pid, SIGSTOP);
    g_string_append_printf(pids, " %d", halt->pid);
  }
  g_autofree char *error = NULL;
  const char *path = snapshot_place(run);
  sqlite3 *snapshot = running_merge(run, path, &error) ? profile_open(path, &error) : NULL;
  for (unsigned i = 0; i < MIN(halts->len, MOST_TOLD); i++)
    tell(snapshot, g_array_index(halts, struct halt, i));
  sqlite3_close(snapshot);
  if (halts->len)
    say("to go on: kill -CONT%s", pids->str);
  else
    say("no process is left to stop on this host");
}
