/* Lays out the model as sql/tables.sql has it. */
#include "nvmodel/writer/model_rows.h"

#include "nvmodel/modules/static_scopes.h"
static void add_alias(void *key G_GNUC_UNUSED, void *value, void *output) {
  const struct alias *alias = value;
  SQL_INSERT(output, "alias", sql_integer(alias->id), sql_text(alias->name),
             SQL_ID(alias->function));
}

static void add_array_set(void *key G_GNUC_UNUSED, void *value, void *output) {
  const struct array_set *set = value;
  g_autofree char *name = array_set_name(set);
  SQL_INSERT(output, "array_set", sql_integer(set->id), sql_text(name));
}

static void add_noun(struct sql_output *output, const struct noun *noun) {
  bool is_known = noun->is_counted || !noun->may_run_clean;
  SQL_INSERT(output, "noun", sql_integer(noun->id), sql_text(noun_kind_name(noun->kind)),
             sql_text(noun->name), SQL_ID(noun->file), sql_nonzero(noun->line),
             sql_nonzero(noun->last_line), SQL_ID(noun->parent), SQL_ID(noun->function),
             sql_text(noun->library), sql_integer(is_known && noun->counts_entries),
             sql_integer(is_known && noun->counts_iterations), sql_text(noun->level),
             sql_text(noun->verb));
}

static void add_files_and_scopes(struct sql_output *output, const struct nouns *nouns) {
  for (unsigned i = 0; i < nouns->files->len; i++) {
    const struct source_file *file = nouns->files->pdata[i];
    g_autofree char *origin = file->text ? g_canonicalize_filename(file->origin, NULL) : NULL;
    SQL_INSERT(output, "file", sql_integer(file->id), sql_text(file->shown_path),
               sql_text(file->text), sql_text(origin), sql_integer(is_library_header(file->path)));
  }
  for (unsigned i = 0; i < nouns->all->len; i++) {
    const struct noun *noun = nouns->all->pdata[i];
    if (noun->kind != NOUN_ARRAY) add_noun(output, noun);
  }
}

static void add_arrays(struct sql_output *output, const struct arrays *arrays) {
  g_hash_table_foreach(arrays->aliases, add_alias, output);
  g_hash_table_foreach(arrays->sets, add_array_set, output);
  for (unsigned i = 0; i < arrays->all->len; i++) {
    const struct array *array = arrays->all->pdata[i];
    if (array->is_shown) add_noun(output, array->noun);
  }
  for (unsigned i = 0; i < arrays->all->len; i++) {
    const struct array *array = arrays->all->pdata[i];
    if (!array->is_shown) continue;
    SQL_INSERT(
        output, "array", sql_integer(array->noun->id), sql_text(array->storage),
        sql_text(array->element_type), sql_nonzero(array->element_size), sql_nonzero(array->size),
        sql_nonzero(array->is_found ? 0 : array->allocations),
        sql_nonzero(array->is_found ? 0 : array->allocated_bytes), sql_text(array->inexact_because),
        sql_nonzero(array->block_bytes), sql_nonzero(array->row_length),
        array->timed_lives ? sql_real(array->lifetime / 1e9 / array->timed_lives) : sql_null(),
        sql_text(array->bounds));
    layouts_write(arrays->layouts, array->element_type, array->element_size, output);
  }
}

static void add_sets(struct sql_output *output, const GPtrArray *sets) {
  for (unsigned i = 0; i < sets->len; i++) {
    const struct sas *sas = sets->pdata[i];
    SQL_INSERT(output, "sas", sql_integer(sas->id), SQL_ID(sas->parent),
               sql_integer(sas->scope->id), SQL_ID(sas->function), SQL_ID(sas->loop),
               SQL_ID(sas->construct), SQL_ID(sas->phase), SQL_ID(sas->sentence));
  }
}

static void add_notes(struct sql_output *output, const struct notes *notes) {
  for (int kind = 0; kind < NOTE_KINDS; kind++)
    for (unsigned i = 0; i < notes->texts[kind]->len; i++)
      SQL_INSERT(output, "note", sql_null(), sql_text(note_kind_name(kind)),
                 sql_text(notes->texts[kind]->pdata[i]));
}

void model_rows_write(struct sql_output *output, const struct model *model) {
  add_notes(output, model->notes);
  add_files_and_scopes(output, model->nouns);
  add_arrays(output, model->arrays);
  add_sets(output, model->sets->all);
}
