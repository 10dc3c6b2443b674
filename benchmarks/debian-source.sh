# shellcheck shell=bash
# Fetches Debian source packages from the archives that apt already uses, into $WORK/debian.

# write_source_lists FOLDER: the system's lists of binary packages, turned into lists of sources.
write_source_lists() {
  local list
  for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
    [[ -r $list ]] || continue
    sed -E '/^deb-src[[:space:]]/d; s/^deb([[:space:]])/deb-src\1/; s/^Types:.*/Types: deb-src/' \
      "$list" >"$1/${list##*/}"
  done
}

# apt-get with lists and a cache of its own, so it needs no root and changes nothing in the system.
private_apt() {
  local state=$WORK/debian/apt
  apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$state/sources" \
    -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state" \
    -o "APT::Sandbox::User=$(id -un)" "$@"
}

# unpack_debian_source PACKAGE: leaves $WORK/debian/PACKAGE whole, or not at all.
unpack_debian_source() {
  local state=$WORK/debian/apt download=$WORK/debian/download
  rm -rf "$download" "$state/sources"
  mkdir -p "$download" "$state/sources" "$state/lists/partial"
  write_source_lists "$state/sources"
  private_apt update || true # An unrelated archive may have no sources.
  (cd "$download" && private_apt source --download-only "$1") &&
    dpkg-source --no-copy --no-check -x "$download"/*.dsc "$download/tree" &&
    mv "$download/tree" "$WORK/debian/$1"
}

# copy_debian_source PACKAGE: copies its files into the current folder.
copy_debian_source() {
  if [[ ! -d $WORK/debian/$1 ]] && ! unpack_debian_source "$1"; then
    echo "cannot fetch the Debian source package $1; unpack it into $WORK/debian/$1 yourself" >&2
    return 1
  fi
  cp -R "$WORK/debian/$1/." .
}
