#!/bin/sh
# Usage: ocaml-from-debian.sh DIRECTORY
# Unpacks the compilers from the mirror that apt already uses, with the newer C library that they need, and writes
# commands for them in DIRECTORY/bin. Nothing is installed in the system.
set -eu
mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m1 '/debian/$')
cd "$1"
here=$PWD
mkdir -p apt/lists/partial bin
cd apt
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg target=Packages] $mirror sid main" >sources.list
: >status
apt() {
  apt-get -qq -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts=- -o Dir::State::Lists="$PWD/lists" \
    -o Dir::State::Status="$PWD/status" -o Dir::Cache="$PWD" -o APT::Sandbox::User="$(id -un)" -o Debug::NoLocking=1 "$@"
}
apt update
apt download ocaml libstdlib-ocaml libstdlib-ocaml-dev js-of-ocaml binaryen libc6 libgcc-s1 libstdc++6 libzstd1
for package in *.deb; do dpkg-deb --extract "$package" ../root; done
cd ..
rm -r apt
libraries=$here/root/usr/lib/$(uname -m)-linux-gnu
for tool in ocamlc.opt wasm_of_ocaml wasm-opt wasm-merge wasm-metadce; do
  cat >"bin/$tool" <<END
#!/bin/sh
export OCAMLLIB="$(dirname "$(find "$here/root" -name stdlib.cma)")"
export OCAMLFIND_CONF=/dev/null OCAMLPATH="\$OCAMLLIB"
exec $(ls "$libraries"/ld-linux*) --library-path "$libraries" "$here/root/usr/bin/$tool" "\$@"
END
  chmod +x "bin/$tool"
done
