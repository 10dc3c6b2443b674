/* Puts the styles, the libraries, our modules and the profile's tables into page/index.html. */
#include "viewer/html/html.h"

#include "embedded.h"
#include "nvmodel/scaling/clusters.h"
#include "viewer/graphs/graph_page.h"
#include "viewer/html/page_tables.h"
#include "viewer/text/markup.h"

#include <glib.h>
#include <string.h>

extern const struct embedded_file page_styles[], page_libraries[], page_modules[], page_notice[];
extern const char index_html[];

/* In base64, no text can end its element. */
static void write_script_url(FILE *out, const struct embedded_file *script) {
  g_autofree char *named = g_strconcat(script->text, "\n//# sourceURL=", script->name, NULL);
  g_autofree char *encoded = g_base64_encode((const guchar *)named, strlen(named));
  fprintf(out, "\"data:text/javascript;charset=utf-8;base64,%s\"", encoded);
}

/* An import map lets the modules import each other as they are, with no bundler. */
static void write_scripts(FILE *out) {
  fputs("<script type=\"importmap\">{\"imports\": {", out);
  for (const struct embedded_file *module = page_modules; module->name; module++) {
    fprintf(out, "%s\n\"parlance/%s\": ", module == page_modules ? "" : ",", module->name);
    write_script_url(out, module);
  }
  fputs("}}</script>\n<script>window.Prism = {manual: true};</script>\n", out);
  for (const struct embedded_file *library = page_libraries; library->name; library++) {
    fputs("<script src=", out);
    write_script_url(out, library);
    fputs("></script>\n", out);
  }
}

bool html_write(FILE *out, sqlite3 *profile, bool with_source, char **error) {
  if (!clusters_find(profile, error)) return false;
  if (!graph_page_draw(profile, error)) return false;
  g_autofree char *tables = page_tables_pack(profile, with_source, error);
  if (!tables) return false;
  const char *rest = markup_write_to_mark(out, index_html);
  for (const struct embedded_file *style = page_styles; style->name; style++)
    fprintf(out, "<style>\n%s</style>\n", style->text);
  fprintf(out, "<!--\n%s-->\n", page_notice->text); /* The libraries' licences ask for it. */
  write_scripts(out);
  fprintf(out, "<script id=\"profile\" type=\"application/octet-stream\">%s</script>", tables);
  fputs(rest, out);
  return true;
}
