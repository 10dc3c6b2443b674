# Holds the sources to the table in docs/architecture.md, which is the first file, and prints a line
# for each difference. A row may use include/, and the folders and libraries that its last column
# names, with those folders' libraries. Folders must stand above it, so no cycle can be declared.

BEGIN {
  library["glib.h"] = "GLib"
  library["sqlite3.h"] = "SQLite"
  library["gelf.h"] = library["libelf.h"] = "libelf"
  library["dwarf.h"] = library["libdwarf.h"] = "libdwarf"
  library["metis.h"] = "METIS"
  library["clang"] = library["llvm"] = "Clang"
}

function folder_of(path,    i) {
  for (i = 1; i <= rows; i++) if (index(path, folders[i] "/") == 1) return folders[i]
  return ""
}

function names(row, word) {
  return uses[row] ~ ("(^|[^[:alnum:]_])" word "([^[:alnum:]_]|$)")
}

function names_folder(row, folder) {
  sub(/.*\//, "", folder)
  return names(row, folder)
}

function may_use(row, folder) {
  return folder == "include" ||
    (place[folder] < place[row] && (names_folder(row, folder) || uses[row] ~ /all of these/))
}

function may_link(row, name,    i) {
  for (i = 1; i < place[row]; i++) if (may_use(row, folders[i]) && may_link(folders[i], name)) return 1
  return names(row, name)
}

function complain(text) { print FILENAME ":" FNR ": " text }

function check_path(path,    folder) {
  if (path ~ /(^|\/)\.\.\//) return complain("spell " path " from the root")
  if (path ~ /^(testsuite|benchmarks|examples)\//) return complain(own " may not use " path)
  folder = folder_of(path)
  if (folder != "" && folder != own && !may_use(own, folder)) complain(own " may not use " folder)
  is_used[own, folder] = 1
  sub(/\/.*/, "", path)
  if (path in library && !may_link(own, library[path])) complain(own " may not use " library[path])
}

# The page's modules are named without their folder, so the two kinds are told apart at the end.
function check_import(path) {
  if (!sub(/^parlance\//, "", path)) return complain("the page has no module " path)
  if (FILENAME !~ /\/(views\/.*|main\.js)$/) shared_import[FILENAME ":" FNR] = path
}

FILENAME == ARGV[1] {
  if (split($0, cells, "|") == 5 && cells[2] ~ /^ *`[a-z\/]+\/` *$/) {
    gsub(/[ `]|\/`/, "", cells[2])
    folders[++rows] = cells[2]
    place[cells[2]] = rows
    uses[cells[2]] = cells[4]
  }
  next
}

FNR == 1 {
  own = folder_of(FILENAME)
  if (own == "") complain("the table has no row for its folder")
  has_files[own] = 1
  if (match(FILENAME, /\/views\//)) is_view[substr(FILENAME, RSTART + RLENGTH)] = 1
}

own != "" && /^[ \t]*#[ \t]*include[ \t]*["<]/ {
  split($0, parts, /["<>]/)
  check_path(parts[2])
}

FILENAME ~ /\.js$/ && /^(import|export|[}]).* from "|^import "/ {
  split($0, parts, "\"")
  check_import(parts[2])
}

END {
  for (at in shared_import)
    if (shared_import[at] in is_view) print at ": only main.js and views may use a view"
  for (i = 1; i <= rows; i++) {
    if (!(folders[i] in has_files)) print ARGV[1] ": " folders[i] " has no sources"
    for (j = 1; j <= rows; j++)
      if (j != i && folders[j] != "include" && names_folder(folders[i], folders[j]) &&
          !((folders[i], folders[j]) in is_used))
        print ARGV[1] ": " folders[i] " does not use " folders[j]
  }
}
