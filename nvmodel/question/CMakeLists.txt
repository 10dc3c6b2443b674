pkg_check_modules(QUESTION_NEEDS REQUIRED IMPORTED_TARGET glib-2.0 sqlite3)

add_library(question STATIC answer.c clause.c grouping.c lexicon.c metric.c names.c parse.c query.c)
target_link_libraries(question PUBLIC PkgConfig::QUESTION_NEEDS)
