#!/bin/sh
# Usage: rust-from-debian.sh DIRECTORY
# For a Debian on which rustup cannot add wasm32-wasip2: unpacks Debian 13's rustc with that target, from the mirror
# that apt already uses, and writes DIRECTORY/rustc. Nothing is installed in the system.
set -eu
linker=$(ls "$(rustc --print sysroot)"/lib/rustlib/*/bin/wasm-component-ld)
mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m1 '/debian/$')
mkdir -p "$1/lists/partial" "$1/archives/partial"
cd "$1"
here=$PWD
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >sources.list
: >status
apt() {
  apt-get -qq -o Dir::Etc::SourceList="$here/sources.list" -o Dir::Etc::SourceParts=- -o Dir::State::Lists="$here/lists" \
    -o Dir::State::Status="$here/status" -o Dir::Cache="$here" -o APT::Sandbox::User="$(id -un)" -o Debug::NoLocking=1 "$@"
}
apt update
apt install --yes --download-only --no-install-recommends rustc libstd-rust-dev-wasm32
for package in archives/*.deb; do dpkg-deb --extract "$package" root; done
rm -r archives lists ./*.bin 2>/dev/null || true
libraries=$here/root/usr/lib/$(uname -m)-linux-gnu
cat >rustc <<END
#!/bin/sh
PATH="${linker%/*}:${linker%/*}/gcc-ld:\$PATH"
exec $(ls "$libraries"/ld-linux*) --library-path "$libraries" "$here/root/usr/bin/rustc" --sysroot "$here/root/usr" "\$@"
END
chmod +x rustc
