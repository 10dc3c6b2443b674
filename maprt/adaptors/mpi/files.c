/* Wraps MPI-IO. The system calls inside it are not counted again. */
#include "maprt/adaptors/mpi/operation.h"

static void use(struct operation *operation, MPI_File file) {
  handles_get_channel(HANDLE_FILE, (uintptr_t)file, &operation->work.channel);
}

/* A read may meet the file's end. A write that succeeds is whole. */
static void add_access(struct operation *operation, enum transfer_kind kind, MPI_File file,
                       struct buffer buffer) {
  use(operation, file);
  operation_add(operation, kind, buffer, -1)->awaits_status =
      kind == TRANSFER_READ && (operation->status || operation->request);
}

#define DATA void *address, count_type count, MPI_Datatype type
#define ACCESS(kind) add_access(operation, kind, file, (struct buffer){address, count, type})

#define AT_POINTER(FORM, prefix, suffix)                                                           \
  FORM(prefix##read##suffix, (MPI_File file, DATA), (file, address, count, type),                  \
       ACCESS(TRANSFER_READ))                                                                      \
  FORM(prefix##write##suffix, (MPI_File file, const DATA), (file, address, count, type),           \
       ACCESS(TRANSFER_WRITE))
#define AT_OFFSET(FORM, prefix, suffix)                                                            \
  FORM(prefix##read##suffix, (MPI_File file, MPI_Offset at, DATA),                                 \
       (file, at, address, count, type), ACCESS(TRANSFER_READ))                                    \
  FORM(prefix##write##suffix, (MPI_File file, MPI_Offset at, const DATA),                          \
       (file, at, address, count, type), ACCESS(TRANSFER_WRITE))

AT_POINTER(WITH_STATUS, File_, )
AT_POINTER(WITH_STATUS, File_, _all)
AT_POINTER(WITH_STATUS, File_, _shared)
AT_POINTER(WITH_STATUS, File_, _ordered)
AT_POINTER(IMMEDIATE, File_i, )
AT_POINTER(IMMEDIATE, File_i, _all)
AT_POINTER(IMMEDIATE, File_i, _shared)
AT_POINTER(BLOCKING, File_, _all_begin)
AT_POINTER(BLOCKING, File_, _ordered_begin)
AT_OFFSET(WITH_STATUS, File_, _at)
AT_OFFSET(WITH_STATUS, File_, _at_all)
AT_OFFSET(IMMEDIATE, File_i, _at)
AT_OFFSET(IMMEDIATE, File_i, _at_all)
AT_OFFSET(BLOCKING, File_, _at_all_begin)

#ifndef LARGE_COUNTS
/* For a call that takes the file's time, and moves no bytes of its own. */
static void add_time(struct operation *operation, enum transfer_kind kind, const void *address) {
  uint32_t node = operation->call.node;
  timing_add_work(&(struct message){kind, .context = call_context(address),
                                    .object = operation->work.channel.name},
                  (struct time_spent){node, node, operation->time});
  operation->time = 0;
}

#define SPLIT_END(suffix)                                                                          \
  BLOCKING(File_read##suffix, (MPI_File file, void *address, MPI_Status *status),                  \
           (file, address, status), use(operation, file);                                          \
           add_time(operation, TRANSFER_READ, address))                                            \
  BLOCKING(File_write##suffix, (MPI_File file, const void *address, MPI_Status *status),           \
           (file, address, status), use(operation, file);                                          \
           add_time(operation, TRANSFER_WRITE, address))

SPLIT_END(_all_end)
SPLIT_END(_at_all_end)
SPLIT_END(_ordered_end)

static void open_file(struct operation *operation, const char *path, int mode, MPI_File file) {
  operation->work.channel.name = call_name(NAME_FILE, path, 0);
  handles_put_channel(HANDLE_FILE, (uintptr_t)file, &operation->work.channel);
  add_time(operation, mode & MPI_MODE_RDONLY ? TRANSFER_READ : TRANSFER_WRITE, NULL);
}

static void close_file(struct operation *operation, MPI_File file) {
  use(operation, file);
  handles_drop(HANDLE_FILE, (uintptr_t)file);
}

BLOCKING(File_open, (MPI_Comm comm, const char *path, int mode, MPI_Info info, MPI_File *file),
         (comm, path, mode, info, file), open_file(operation, path, mode, *file))
BLOCKING(File_sync, (MPI_File file), (file), use(operation, file);
         add_time(operation, TRANSFER_WRITE, NULL))
PREPARED(File_close, (MPI_File * file), (file), if (file) close_file(operation, *file),
         add_time(operation, TRANSFER_WRITE, NULL))
BLOCKING(File_set_view,
         (MPI_File file, MPI_Offset at, MPI_Datatype unit, MPI_Datatype layout,
          const char *representation, MPI_Info info),
         (file, at, unit, layout, representation, info), )
BLOCKING(File_set_size, (MPI_File file, MPI_Offset size), (file, size), use(operation, file);
         add_time(operation, TRANSFER_WRITE, NULL))
BLOCKING(File_preallocate, (MPI_File file, MPI_Offset size), (file, size), use(operation, file);
         add_time(operation, TRANSFER_WRITE, NULL))
#endif
