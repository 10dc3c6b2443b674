add_executable(parlance
  array.c ask.c budget.c build.c child.c diagnose.c files.c graph.c html.c job.c launcher.c listing.c
  main.c map.c merge.c message.c options.c output.c preload.c report.c run.c)
target_link_libraries(parlance PRIVATE viewer nvmodel wrapper)
