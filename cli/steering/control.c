/* Checks and sends the changes to measurement: its level, its focus and the phase. */
#include "cli/steering/control.h"

#include "cli/live/targets.h"
#include "cli/steering/delivery.h"
#include "nvmodel/focus/focus.h"
#include "nvmodel/merge/merge.h"
#include "nvmodel/profile/profile.h"

#include <string.h>
#include <unistd.h>

enum steer_outcome steer_level(struct steering *steering, enum control_level level) {
  return deliver(steering, &(struct control_order){.kind = ORDER_LEVEL, .number = level}, 1);
}

enum steer_outcome steer_resume(struct steering *steering) {
  return deliver(steering, &(struct control_order){.kind = ORDER_RESUME}, 1);
}

enum steer_outcome steer_phase(struct steering *steering, const char *name) {
  struct control_order order = {.kind = ORDER_PHASE};
  if (name && (!*name || g_strlcpy(order.text, name, sizeof order.text) >= sizeof order.text))
    return refuse(steering, "a phase's name takes 1 to %d bytes; choose another",
                  CONTROL_NAME_SIZE - 1);
  return deliver(steering, &order, 1);
}

/* NULL if it cannot be had, which leaves the names in the static tables. */
static sqlite3 *take_snapshot(const char *folder) {
  g_autofree char *path = g_strdup_printf("%s/focus-%d" PROFILE_SUFFIX, folder, getpid());
  g_autofree char *error = NULL;
  bool is_taken = merge_segments(folder, &(struct run_facts){0}, path, &error);
  sqlite3 *snapshot = is_taken ? profile_open(path, &error) : NULL;
  unlink(path);
  return snapshot;
}

static bool has_probes(const GPtrArray *targets) {
  for (unsigned i = 0; i < targets->len; i++)
    if (((const struct segment_file *)targets->pdata[i])->units->len) return true;
  return false;
}

/* Returns whether anything has that name. */
static bool find_slots(const GPtrArray *targets, const char *name, sqlite3 *snapshot,
                       GArray *orders) {
  struct focus *focus = focus_new(name, snapshot);
  sqlite3_close(snapshot);
  for (unsigned i = 0; i < targets->len; i++) focus_find_slots(focus, targets->pdata[i], orders);
  bool is_known = focus_is_known(focus);
  focus_free(focus);
  return is_known;
}

/* ORDERS name the slots. */
static enum steer_outcome deliver_focus(struct steering *steering, GArray *orders,
                                        const char *title, bool add) {
  struct control_order first = {.kind = ORDER_FORGET_FOCUS}, last = {.kind = ORDER_FOCUS};
  g_strlcpy(last.text, title, sizeof last.text);
  if (!add) g_array_prepend_val(orders, first);
  g_array_append_val(orders, last);
  return deliver(steering, &g_array_index(orders, struct control_order, 0), orders->len);
}

enum steer_outcome steer_focus(struct steering *steering, const char *name, bool add) {
  g_autoptr(GPtrArray) targets = targets_read(steering->folder);
  if (!has_probes(targets))
    return refuse(steering, "no instrumented code is running, so there are no probes to focus; "
                            "rebuild it with 'parlance' before the compiler");
  g_autoptr(GArray) orders = g_array_new(FALSE, FALSE, sizeof(struct control_order));
  bool is_known = find_slots(targets, name, take_snapshot(steering->folder), orders);
  if (!*name || (!orders->len && !is_known))
    return refuse(steering, "there is no array or function '%s'; 'parlance top' lists them", name);
  if (!orders->len)
    return refuse(steering, "no probe is known to count for '%s'; try a function that uses it",
                  name);
  return deliver_focus(steering, orders, name, add);
}

enum steer_outcome steer_focus_only(struct steering *steering, const char *const *functions) {
  g_autoptr(GPtrArray) targets = targets_read(steering->folder);
  g_autoptr(GArray) orders = g_array_new(FALSE, FALSE, sizeof(struct control_order));
  for (const char *const *name = functions; *name; name++) find_slots(targets, *name, NULL, orders);
  if (!orders->len) return steer_level(steering, LEVEL_COARSE);
  g_autofree char *names = g_strjoinv(", ", (char **)functions);
  return deliver_focus(steering, orders, names, false);
}
