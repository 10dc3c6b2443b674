/* A `dot` that does not end is ended. */
#include "viewer/graphs/graphviz.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib/gstdio.h>
#include <string.h>

static void test_the_time_limit(void **state) {
  (void)state;
  g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
  g_autofree char *program = g_build_filename(folder, "dot", NULL);
  assert_true(g_file_set_contents_full(program, "#!/bin/sh\nexec /bin/sleep 600\n", -1,
                                       G_FILE_SET_CONTENTS_NONE, 0700, NULL));
  g_setenv("PATH", folder, TRUE);
  g_autoptr(GString) dot = g_string_new("digraph {}");
  g_autofree char *error = NULL;
  assert_null(graphviz_draw(dot, "svg", 0.05, &error));
  assert_non_null(strstr(error, "took over 0.05 s"));
  g_remove(program);
  g_rmdir(folder);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_the_time_limit)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
