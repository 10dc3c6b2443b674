add_executable(parlance
  array.c build.c child.c files.c html.c listing.c main.c map.c merge.c message.c options.c preload.c
  report.c run.c)
target_link_libraries(parlance PRIVATE viewer nvmodel wrapper)
