/* Writes the trace as an OTF2 archive, with a location for each thread. Ticks are nanoseconds. */
#include "viewer/data/rows.h"
#include "viewer/export/format.h"
#include "viewer/export/otf2_definitions.h"

struct entered {
  OTF2_RegionRef region;
  uint64_t end;
};

struct archive {
  OTF2_Archive *handle;
  OTF2_EvtWriter *events; /* of the latest location; NULL if there is none */
  OTF2_AttributeList *attributes;
  struct definitions definitions;
  GArray *entered;
  uint64_t time;
  bool has_all_ranks; /* so that a rank is an index into the job's communicator */
  OTF2_ErrorCode failure;
};

/* The library reports every failure here, so its calls need no check of their own. */
static OTF2_ErrorCode note_failure(void *data, const char *file, uint64_t line,
                                   const char *function, OTF2_ErrorCode code, const char *format,
                                   va_list arguments) {
  struct archive *archive = data;
  (void)file, (void)line, (void)function, (void)format, (void)arguments;
  if (code > OTF2_SUCCESS && !archive->failure) archive->failure = code;
  return code;
}

static OTF2_FlushType always_flush(void *data, OTF2_FileType type, OTF2_LocationRef location,
                                   void *caller, bool is_final) {
  (void)data, (void)type, (void)location, (void)caller, (void)is_final;
  return OTF2_FLUSH;
}

/* The format lets no location go back in time. */
static uint64_t move_to(struct archive *archive, uint64_t time) {
  archive->time = MAX(archive->time, time);
  archive->definitions.last_time = MAX(archive->definitions.last_time, time);
  return archive->time;
}

static void leave_before(struct archive *archive, uint64_t time) {
  for (GArray *stack = archive->entered; stack->len; g_array_set_size(stack, stack->len - 1)) {
    struct entered top = g_array_index(stack, struct entered, stack->len - 1);
    if (top.end >= time) return;
    OTF2_EvtWriter_Leave(archive->events, NULL, move_to(archive, top.end), top.region);
  }
}

static void close_location(struct archive *archive) {
  const GArray *locations = archive->definitions.locations;
  if (!archive->events) return;
  leave_before(archive, UINT64_MAX);
  OTF2_EvtWriter_GetNumberOfEvents(
      archive->events, &g_array_index(locations, struct location, locations->len - 1).events);
  OTF2_Archive_CloseEvtWriter(archive->handle, g_steal_pointer(&archive->events));
}

static void open_location(struct archive *archive, const struct trace_event *event) {
  GArray *locations = archive->definitions.locations;
  close_location(archive);
  archive->events = OTF2_Archive_GetEvtWriter(archive->handle, locations->len);
  archive->time = 0;
  g_array_append_val(locations, ((struct location){event->rank, event->pid, event->thread, 0}));
}

/* Writing an event empties the list again. */
static OTF2_AttributeList *attributes_of(struct archive *archive, const struct trace_event *event) {
  OTF2_AttributeList *list = archive->attributes;
  if (event->array)
    OTF2_AttributeList_AddStringRef(list, ATTRIBUTE_ARRAY,
                                    definitions_string(&archive->definitions, event->array));
  if (event->object)
    OTF2_AttributeList_AddStringRef(list, ATTRIBUTE_OBJECT,
                                    definitions_string(&archive->definitions, event->object));
  if (event->bytes >= 0) OTF2_AttributeList_AddUint64(list, ATTRIBUTE_BYTES, event->bytes);
  if (trace_event_is(event, "sample") || trace_event_is(event, "phase"))
    OTF2_AttributeList_AddUint64(list, ATTRIBUTE_NANOSECONDS, event->length);
  return list;
}

static void enter(struct archive *archive, const struct trace_event *event) {
  struct entered entered = {definitions_region(&archive->definitions, event), event->end};
  leave_before(archive, event->start + 1);
  OTF2_EvtWriter_Enter(archive->events, attributes_of(archive, event),
                       move_to(archive, event->start), entered.region);
  g_array_append_val(archive->entered, entered);
}

static void mark(struct archive *archive, const struct trace_event *event,
                 enum parameter parameter) {
  leave_before(archive, event->start);
  OTF2_AttributeList *attributes = attributes_of(archive, event);
  uint64_t time = move_to(archive, event->start);
  if (event->partner >= 0 && archive->has_all_ranks)
    (g_strcmp0(event->detail, "send") ? OTF2_EvtWriter_MpiRecv : OTF2_EvtWriter_MpiSend)(
        archive->events, attributes, time, event->peer, JOB_COMMUNICATOR, 0, event->bytes);
  else
    OTF2_EvtWriter_ParameterString(archive->events, attributes, time, parameter,
                                   definitions_string(&archive->definitions, event->name));
}

static void write_event(void *visitor, const struct trace_event *event) {
  struct archive *archive = visitor;
  if (trace_event_is(event, "thread"))
    open_location(archive, event);
  else if (!archive->events || archive->failure)
    return;
  else if (trace_event_is(event, "sample"))
    mark(archive, event, PARAMETER_SAMPLE);
  else if (trace_event_is(event, "phase"))
    mark(archive, event, PARAMETER_PHASE);
  else if (trace_event_is(event, "message"))
    mark(archive, event, PARAMETER_MESSAGE);
  else
    enter(archive, event);
}

/* Readers look for each location's own definitions, even if there are none. */
static void write_definitions(struct archive *archive) {
  OTF2_Archive_OpenDefFiles(archive->handle);
  for (unsigned i = 0; i < archive->definitions.locations->len; i++)
    OTF2_Archive_CloseDefWriter(archive->handle, OTF2_Archive_GetDefWriter(archive->handle, i));
  OTF2_Archive_CloseDefFiles(archive->handle);
  OTF2_GlobalDefWriter *writer = OTF2_Archive_GetGlobalDefWriter(archive->handle);
  if (writer) definitions_write(&archive->definitions, writer);
}

static bool fill(struct archive *archive, sqlite3 *profile, char **error) {
  static const OTF2_FlushCallbacks flushing = {always_flush, NULL};
  OTF2_Archive_SetFlushCallbacks(archive->handle, &flushing, NULL);
  OTF2_Archive_SetSerialCollectiveCallbacks(archive->handle);
  OTF2_Archive_SetCreator(archive->handle, "Parlance");
  OTF2_Archive_OpenEvtFiles(archive->handle);
  bool is_read = trace_read(profile, write_event, archive, error);
  close_location(archive);
  OTF2_Archive_CloseEvtFiles(archive->handle);
  write_definitions(archive);
  OTF2_Archive_Close(archive->handle);
  return is_read;
}

static bool write_archive(sqlite3 *profile, const struct export_request *request, char **error) {
  if (!trace_require(profile, error)) return false;
  g_autoptr(Rows) ranks =
      rows_query(profile,
                 "SELECT max(rank) > 0 AND count(DISTINCT rank) = max(rank) + 1 AS whole "
                 "FROM events WHERE kind = 'thread'",
                 error);
  if (!ranks) return false;
  g_autoptr(GArray) entered = g_array_new(FALSE, FALSE, sizeof(struct entered));
  struct archive archive = {.attributes = OTF2_AttributeList_New(),
                            .definitions = definitions_new(),
                            .entered = entered,
                            .has_all_ranks = rows_number(ranks, 0, "whole") == 1};
  OTF2_Error_RegisterCallback(note_failure, &archive);
  archive.handle = OTF2_Archive_Open(request->folder, "traces", OTF2_FILEMODE_WRITE,
                                     OTF2_CHUNK_SIZE_MIN, OTF2_CHUNK_SIZE_DEFINITIONS_DEFAULT,
                                     OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
  bool is_read = !archive.handle || fill(&archive, profile, error);
  OTF2_Error_RegisterCallback(NULL, NULL);
  OTF2_AttributeList_Delete(archive.attributes);
  definitions_clear(&archive.definitions);
  if (is_read && archive.failure)
    *error = g_strdup_printf("cannot write the archive: %s; make room, or choose a place with -o",
                             OTF2_Error_GetDescription(archive.failure));
  return is_read && !archive.failure;
}

const struct export_format otf2_format = {
    .name = "otf2", .suffix = ".otf2", .is_folder = true, .write = write_archive};
