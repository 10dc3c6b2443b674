# shellcheck shell=bash disable=SC2034 # COMMAND is read by the driver.
# Eigen's sparse example: a Cholesky factorisation, through many layers of templates.

# The example has a fixed size and saves a picture with Qt. Here it takes a size and prints a sum.
fetch_source() {
  local example=doc/special_examples/Tutorial_sparse_example
  copy_debian_source eigen3 &&
    sed 's/int n = 300;/int n = atoi(argv[1]);/
      s/saveAsBitmap(x, n, argv\[1\])/std::cout << x.sum() << "\\n"/' $example.cpp >main.cpp &&
    sed '/<QImage>/d; /^void saveAsBitmap/,$d' ${example}_details.cpp >details.cpp
}

build_program() { "${@:1:$#-1}" "$(cxx_of "${!#}")" -O2 -g -DNDEBUG -I. -o eigen main.cpp details.cpp; }

# The factor fills in, so the work grows faster than the number of cells.
set_command() { COMMAND=(./eigen "$(side_for 650 2.5 "$1")"); }
