/* Writes to the control file, and then reads the segments until each has answered. */
#include "cli/steering/delivery.h"

#include "cli/live/targets.h"
#include "cli/steering/control_file.h"

#include <errno.h>
#include <string.h>

enum { NAP_MICROSECONDS = 10000 };

enum answer { NOT_CONCERNED, NOT_YET, DONE, DECLINED };

enum steer_outcome refuse(struct steering *steering, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_free(steering->reason);
  steering->reason = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return STEER_REFUSED;
}

static enum answer answer_by_serial(uint64_t dealt_with, const struct control_order *order) {
  return dealt_with >= order->serial ? DONE : NOT_YET;
}

/* The program may have lowered its own team size since the order was checked. */
static enum answer answer_on_threads(const struct segment_steering *state,
                                     const struct control_order *order) {
  bool declined = state->threads_serial == order->serial && !order->number &&
                  order->value.integer > state->own_threads;
  return declined ? DECLINED : answer_by_serial(state->threads_serial, order);
}

static enum answer answer_of(const struct segment_file *target, const struct control_order *order) {
  const struct segment_steering *state = targets_state(target);
  if (order->kind == ORDER_SET) {
    const struct segment_parameter *parameter = targets_parameter(target, order->text);
    return parameter ? answer_by_serial(parameter->serial, order) : NOT_CONCERNED;
  }
  if (order->kind != ORDER_SCHEDULE && order->kind != ORDER_THREADS)
    return answer_by_serial(state->serial, order);
  if (!targets_has_openmp(target)) return NOT_CONCERNED;
  return order->kind == ORDER_THREADS ? answer_on_threads(state, order)
                                      : answer_by_serial(state->schedule_serial, order);
}

static enum answer answer_of_all(const char *folder, const struct control_order *order) {
  g_autoptr(GPtrArray) targets = targets_read(folder);
  enum answer all = NOT_CONCERNED;
  for (unsigned i = 0; i < targets->len && all != NOT_YET; i++) {
    enum answer answer = answer_of(targets->pdata[i], order);
    if (answer != NOT_CONCERNED && (answer != DECLINED || all != DONE)) all = answer;
  }
  return all;
}

static uint64_t highest_serial(const char *folder) {
  g_autoptr(GPtrArray) targets = targets_read(folder);
  uint64_t serial = 0;
  for (unsigned i = 0; i < targets->len; i++)
    serial = MAX(serial, targets_state(targets->pdata[i])->serial);
  return serial;
}

void deliver_without_waiting(const char *folder, struct control_order order) {
  control_file_append(folder, &order, 1, highest_serial(folder));
}

enum steer_outcome deliver(struct steering *steering, struct control_order *orders, size_t count) {
  const char *folder = steering->folder;
  if (!control_file_append(folder, orders, count, highest_serial(folder)))
    return refuse(steering, "cannot write '%s/" CONTROL_FILE "': %s; nothing was changed", folder,
                  strerror(errno));
  int64_t deadline = g_get_monotonic_time() + steering->patience * G_TIME_SPAN_MILLISECOND;
  while (g_get_monotonic_time() < deadline && g_file_test(folder, G_FILE_TEST_IS_DIR)) {
    g_usleep(NAP_MICROSECONDS);
    enum answer answer = answer_of_all(folder, &orders[count - 1]);
    if (answer == DONE) return STEER_IN_EFFECT;
    if (answer == DECLINED)
      return refuse(steering, "the program has just chosen a smaller team; see its status");
  }
  return STEER_PENDING;
}
