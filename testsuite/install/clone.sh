#!/usr/bin/env bash
# A clone of a git URL is built and installed, and then deleted with its build folder.
source "$(dirname "$0")/installed.sh"

# The repository holds the working tree as it is, which need not be committed, or in git at all.
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
export GIT_CONFIG_GLOBAL=/dev/null
git init --quiet --bare origin.git
find "$ROOT" -ignore_readdir_race -name CMakeCache.txt -printf '/%P\n' | sed 's/CMakeCache.txt$//' >ignored
origin() {
  git -C "$ROOT" --git-dir "$PWD/origin.git" --work-tree "$ROOT" -c "core.excludesFile=$PWD/ignored" \
    -c user.name=test -c user.email=test@parlance.invalid "$@"
}
origin add --all
origin commit --quiet --message snapshot
git clone --quiet "file://$PWD/origin.git" "my clone"

expect_status 0 cmake -S "my clone" -B "my build" -G Ninja -DBUILD_TESTING=OFF -DCMAKE_BUILD_TYPE=None \
  "-DPARLANCE_LLVM_VERSION=$(cached PARLANCE_LLVM_VERSION)" "-DLLVM_CONFIG=$(cached LLVM_CONFIG)" \
  "-DCMAKE_CXX_COMPILER=$(cached CMAKE_CXX_COMPILER)" -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON \
  "-DCMAKE_CXX_COMPILER_LAUNCHER=bash;$HERE/reuse_object.sh;$BUILD"
cmake --build "my build" --parallel "$(nproc)" >log 2>&1 || fail "$(tail -n 40 log)"
expect_status 0 cmake --install "my build" --prefix "$PWD/prefix"
rm -rf origin.git "my clone" "my build"
expect_profiles_example "$PWD/prefix"
