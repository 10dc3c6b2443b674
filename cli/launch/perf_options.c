/* libpfm4 turns an event's name into perf's numbers. Its tables take milliseconds to relocate, so
 * it is loaded only for a command that names an event. */
#include "cli/launch/perf_options.h"

#include "cli/usage/message.h"
#include "format/settings.h"
#include "instrumenter/wrapper/system/proc.h"

#include <dlfcn.h>
#include <errno.h>
#include <perfmon/pfmlib_perf_event.h>
#include <string.h>
#include <unistd.h>

#define PFM(function) ((__typeof__(function) *)dlsym(pfm_library(), #function))

enum { HIGHEST_PRECISION = 2, TRIAL_SAMPLES_PER_SECOND = 100 };

const struct command_option kernel_option = {
    .name = "kernel", .help = "show what the kernel does for each array and file"};
const struct command_option event_option = {
    .name = "event",
    .value = "NAME",
    .is_list = true,
    .help = "sample a counter's event too, by libpfm4's name for it (up to 4)"};

static void *pfm_library(void) {
  static void *library;
  if (!library && !(library = dlopen("libpfm.so.4", RTLD_NOW)))
    die(STATUS_FAILED, "--event needs libpfm4: %s; install it", dlerror());
  return library;
}

static struct perf_event_attr encode(const char *name) {
  struct perf_event_attr event = {.size = sizeof event};
  pfm_perf_encode_arg_t request = {.attr = &event, .size = sizeof request};
  int status = PFM(pfm_initialize)();
  if (status == PFM_SUCCESS)
    status = PFM(pfm_get_os_event_encoding)(name, PFM_PLM3, PFM_OS_PERF_EVENT_EXT, &request);
  if (status != PFM_SUCCESS || strlen(name) >= COUNTER_NAME_SIZE || strchr(name, ' '))
    die(STATUS_USAGE,
        "this machine has no event '%s' (%s); give a name that libpfm4 knows, such as "
        "cache-misses or page-faults",
        name, PFM(pfm_strerror)(status ? status : PFM_ERR_NOTFOUND));
  if (!event.exclude_kernel || event.exclude_user)
    die(STATUS_USAGE, "events are sampled in the program's own code only; leave ':k' out of '%s'",
        name);
  return event;
}

static int try_to_sample(struct perf_event_attr event) {
  event.freq = event.disabled = event.exclude_hv = 1;
  event.sample_freq = TRIAL_SAMPLES_PER_SECOND;
  event.exclude_guest = event.exclude_host = 0;
  int descriptor = perf_event_open(&event, 0, -1, -1, 0);
  return descriptor < 0 ? errno : close(descriptor);
}

static _Noreturn void die_of_refusal(const char *name, int error) {
  if (error == EACCES || error == EPERM)
    die(STATUS_FAILED,
        "perf may not sample '%s': kernel.perf_event_paranoid is %d, and must be 2 or less, and a "
        "container must allow perf_event_open",
        name, proc_kernel_setting("perf_event_paranoid"));
  die(STATUS_FAILED,
      "this machine cannot sample '%s': %s; leave it out, or try a software event such as "
      "page-faults",
      name,
      error == ENOENT ? "it has no such counter, or is a virtual machine that hides it"
                      : g_strerror(error));
}

/* A precise sample is at the very instruction, and often has its data address. */
static void append_counter(GString *setting, const char *name) {
  struct perf_event_attr event = encode(name);
  if (event.type != PERF_TYPE_SOFTWARE && !event.precise_ip) event.precise_ip = HIGHEST_PRECISION;
  int error;
  while ((error = try_to_sample(event)) && event.precise_ip) event.precise_ip--;
  if (error) die_of_refusal(name, error);
  g_string_append_printf(setting, "%u %lu %lu %lu %u %s ", event.type, event.config, event.config1,
                         event.config2, (unsigned)event.precise_ip, name);
}

void perf_options_export(const struct arguments *arguments) {
  const char *list = option_text(arguments, &event_option);
  g_auto(GStrv) names = g_strsplit(list ? list : "", ",", -1);
  g_autoptr(GString) setting = g_string_new(NULL);
  int count = 0;
  for (char **name = names; *name; name++) g_strstrip(*name);
  for (char **name = names; *name; name++) {
    if (!**name || g_strv_contains((const char *const *)name + 1, *name)) continue;
    if (++count > SEGMENT_MOST_COUNTERS)
      die(STATUS_USAGE, "give at most %d events", SEGMENT_MOST_COUNTERS);
    append_counter(setting, *name);
  }
  g_unsetenv(SEGMENT_COUNTERS_VARIABLE);
  g_unsetenv(SEGMENT_KERNEL_VARIABLE);
  if (count) g_setenv(SEGMENT_COUNTERS_VARIABLE, setting->str, TRUE);
  if (option_is_given(arguments, &kernel_option)) g_setenv(SEGMENT_KERNEL_VARIABLE, "1", TRUE);
}
