pkg_check_modules(VIEWER_NEEDS REQUIRED IMPORTED_TARGET glib-2.0 sqlite3)

add_library(viewer STATIC
  answer_report.c array_charts.c array_facts.c array_report.c array_summary.c
  cell.c chart.c coverage.c event_views.c findings_report.c fit.c html.c
  names.c overhead.c page.S rank_matrix.c report.c rows.c search_report.c table.c terminal.c text.c view.c)
target_link_libraries(viewer PUBLIC diagnosis question PkgConfig::VIEWER_NEEDS m)
set_source_files_properties(page.S PROPERTIES
  COMPILE_DEFINITIONS PAGE_PATH="${CMAKE_CURRENT_SOURCE_DIR}/page.html"
  OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/page.html)
