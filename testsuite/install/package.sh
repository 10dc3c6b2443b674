#!/usr/bin/env bash
# The Debian package. Root installs it and removes it again; others unpack it.
source "$(dirname "$0")/installed.sh"

expect_status 0 cpack --config "$BUILD/CPackConfig.cmake" -B .
package=$(echo "$PWD"/parlance_*.deb)

llvm=$(cached PARLANCE_LLVM_VERSION)
dpkg-deb --field "$package" Depends >depends
for needed in "libclang-cpp$llvm" "libclang-common-$llvm-dev" libzydis libsqlite3 libglib; do
  expect_match "$needed" depends
done
expect_match graphviz <(dpkg-deb --field "$package" Recommends)
expect_no_match '^.....w|^d.{8}-' <(dpkg-deb --contents "$package" | grep -v '^l')

dpkg-deb --extract "$package" unpacked
expect_match 'Lea Verou' unpacked/usr/share/doc/parlance/copyright
expect_no_match 'not stripped' <(file -E unpacked/usr/bin/parlance unpacked/usr/lib/parlance/*)

# Another installation, from a package or not, is left alone.
if ((EUID != 0)) || [[ ! -w /usr/bin || -e /usr/bin/parlance ]] || dpkg -s parlance &>/dev/null; then
  skip_case "the package is only unpacked, as this user may not install it or Parlance is installed"
  expect_profiles_example "$PWD/unpacked/usr"
  exit
fi

apt_get() { apt-get -y --no-install-recommends -o DPkg::Lock::Timeout=120 "$@"; }
at_exit 'apt_get purge parlance &>/dev/null'
expect_status 0 apt_get --no-remove install "$package"
# Containers often tell dpkg to leave /usr/share/doc out.
expect_profiles_example /usr "$PWD/unpacked/usr"
expect_status 0 apt_get purge parlance
[[ ! -e /usr/bin/parlance && ! -e /usr/lib/parlance ]] || fail "removing the package left files"
