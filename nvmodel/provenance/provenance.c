/* Gathers facts from the program, its repository, the machine and a few environment variables. */
#include "nvmodel/provenance/provenance.h"

#include "nvmodel/provenance/git.h"
#include "nvmodel/provenance/toolchain.h"
#include "nvmodel/units/units.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

/* Whole names, never prefixes: launchers keep keys and tokens under OMPI_ and PMIX_. */
static const char *const recorded_variables[] = {
    "OMP_NUM_THREADS",  "OMP_SCHEDULE",      "OMP_PROC_BIND",  "OMP_PLACES",
    "OMP_DYNAMIC",      "OMP_WAIT_POLICY",   "OMP_STACKSIZE",  "OMP_MAX_ACTIVE_LEVELS",
    "OMP_THREAD_LIMIT", "GOMP_CPU_AFFINITY", "GOMP_SPINCOUNT", "KMP_AFFINITY",
    "KMP_BLOCKTIME",    "OMPI_MCA_pml",      "OMPI_MCA_btl",   "I_MPI_FABRICS",
    "I_MPI_PIN_DOMAIN"};

static const struct module *library_among(const GPtrArray *modules, const char *pattern) {
  for (unsigned i = 0; i < modules->len; i++) {
    const struct module *module = modules->pdata[i];
    if (g_regex_match_simple(pattern, module->path, G_REGEX_RAW, 0)) return module;
  }
  return NULL;
}

/* An instrumented process counts for more than any other, and then a busy one. */
void provenance_add_process(struct provenance *provenance, const struct process *process) {
  const struct segment_file *segment = process->segment;
  const struct segment_header *header = &segment->header;
  struct segment_machine machine = {0};
  if (segment->machine->len) machine = g_array_index(segment->machine, struct segment_machine, 0);
  uint64_t end_date = machine.start_date + (header->last_time - header->start_time);
  if (machine.start_date) provenance->end_date = MAX(provenance->end_date, end_date);
  uint64_t weight = ((uint64_t)(segment->units->len > 0) << 32) + segment->records->len + 1;
  if (weight <= provenance->weight || !*segment_program(segment)) return;
  *provenance = (struct provenance){process->modules->pdata[0],
                                    library_among(process->modules, "/lib[gi]?omp5?\\.so[^/]*$"),
                                    library_among(process->modules, "/libmpi(ch)?\\.so[^/]*$"),
                                    weight,
                                    machine,
                                    provenance->end_date};
}

bool provenance_is_here(const struct provenance *provenance) {
  return !*provenance->machine.host || g_str_equal(provenance->machine.host, g_get_host_name());
}

static void add(struct sql_output *output, const char *name, const char *value) {
  if (value && *value) SQL_INSERT(output, "fact", sql_text(name), sql_text(value));
}

static void add_and_free(struct sql_output *output, const char *name, char *value) {
  add(output, name, value);
  g_free(value);
}

/* The name that its links lead to has the whole version. */
static void add_library(struct sql_output *output, const char *name, const struct module *library) {
  g_autofree char *real = library ? realpath(library->path, NULL) : NULL;
  if (library) add(output, name, file_name(real ? real : library->path));
}

static char *processor_model(void) {
  FILE *file = fopen("/proc/cpuinfo", "re");
  char line[256], *model = NULL;
  while (file && !model && fgets(line, sizeof line, file))
    if (g_str_has_prefix(line, "model name") && strchr(line, ':'))
      model = g_strdup(g_strstrip(strchr(line, ':') + 1));
  if (file) fclose(file);
  return model;
}

static void add_machine(struct sql_output *output) {
  struct utsname system;
  add_and_free(output, "processor", processor_model());
  add_and_free(output, "cores", g_strdup_printf("%ld", sysconf(_SC_NPROCESSORS_ONLN)));
  add_and_free(output, "memory",
               units_bytes((double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE)));
  if (uname(&system) == 0)
    add_and_free(output, "kernel",
                 g_strjoin(" ", system.sysname, system.release, system.machine, NULL));
}

static char *commit_of(const char *program) {
  g_autofree char *folder = program ? g_path_get_dirname(program) : NULL;
  g_autofree char *here = g_get_current_dir();
  char *commit = folder ? git_commit_of(folder) : NULL;
  return commit ? commit : git_commit_of(here);
}

void provenance_write(const struct provenance *provenance, const struct run_facts *facts,
                      struct sql_output *output) {
  const struct module *program = provenance->program;
  const char *path = program ? program->path : NULL;
  struct toolchain toolchain =
      program && program->file ? toolchain_of(program->file) : (struct toolchain){0};
  add(output, "label", facts->label);
  add(output, "program", path);
  add_and_free(output, "compiler", toolchain.compiler);
  add_and_free(output, "flags", toolchain.flags);
  add_library(output, "openmp_library", provenance->openmp_library);
  add_library(output, "mpi_library", provenance->mpi_library);
  if (facts->ran_here) {
    add_and_free(output, "commit", commit_of(path));
    if (provenance_is_here(provenance)) add_machine(output);
    for (size_t i = 0; i < G_N_ELEMENTS(recorded_variables) && !facts->is_attached; i++)
      add(output, recorded_variables[i], g_getenv(recorded_variables[i]));
  }
}
