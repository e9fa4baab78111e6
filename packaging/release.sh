#!/usr/bin/env bash
# Builds a release into dist/VERSION: archives, npm packages and SHA256SUMS. It publishes nothing.
#
#   packaging/release.sh VERSION [TARGET...]
#
# The default targets are those that this system can build. Binaries already in dist/VERSION/bin are packed too,
# which is how those built on a Mac join the others.
set -euo pipefail
cd "$(dirname "$0")/.."
export COPYFILE_DISABLE=1 # keeps macOS from adding ._ files to archives

fail() {
  echo "release: $*" >&2
  exit 2
}

version=${1:-}
version=${version#v}
[[ $version =~ ^[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$ ]] || fail "usage: packaging/release.sh VERSION [TARGET...], with a version such as 1.2.3"
shift
if [[ $# == 0 && $(uname) == Darwin ]]; then
  set -- darwin-arm64 darwin-x64
elif [[ $# == 0 ]]; then
  set -- linux-x64 linux-arm64 win32-x64
fi

out=${DIST:-dist}/$version
mkdir -p "$out"
out=$(cd "$out" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Targets have the names that Node.js gives them. Linux links glibc, because parsing is twice as slow on musl's malloc.
build() {
  local target=$1 goos goarch cc link="-linkmode=external -extldflags=-static" name=e2e-review
  case $target in
    linux-x64) goos=linux goarch=amd64 cc=x86_64-linux-gnu-gcc ;;
    linux-arm64) goos=linux goarch=arm64 cc=aarch64-linux-gnu-gcc ;;
    win32-x64) goos=windows goarch=amd64 cc=x86_64-w64-mingw32-gcc name+=.exe ;;
    darwin-x64) goos=darwin goarch=amd64 cc=clang link= ;;
    darwin-arm64) goos=darwin goarch=arm64 cc=clang link= ;;
    *) fail "unknown target '$target'; the targets are linux-x64, linux-arm64, win32-x64, darwin-x64 and darwin-arm64" ;;
  esac
  [[ $goos != darwin || $(uname) == Darwin ]] || fail "$target needs Apple's SDK; build it on a Mac"
  command -v "$cc" >/dev/null || fail "$target needs the C compiler $cc; docs/install.md names its package"
  echo "building $target"
  MACOSX_DEPLOYMENT_TARGET=12.0 CGO_ENABLED=1 GOOS=$goos GOARCH=$goarch CC=$cc \
    go build -trimpath -tags netgo,osusergo -ldflags "-s -w -X main.version=$version $link" -o "$out/bin/$target/$name" ./cmd/e2e-review
}

# The licences of everything that is compiled in.
write_notices() {
  local name folder licence
  {
    echo "Go $(go env GOROOT)"
    for goos in linux windows darwin; do
      CGO_ENABLED=1 GOOS=$goos go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/e2e-review
    done
  } | sort -u | while read -r name folder; do
    for licence in "$folder"/{LICEN[CS]E,COPYING,NOTICE}*; do
      [[ ! -f $licence ]] || printf '==== %s\n\n%s\n\n' "$name" "$(cat "$licence")"
    done
  done
  echo "==== The Linux binaries include the GNU C Library, under the GNU Lesser General Public License, version 2.1 or later."
  echo "To link another version of it, build e2e-review from its source with packaging/release.sh."
  printf "\n==== The Windows binary includes the MinGW-w64 runtime and winpthreads.\n\n"
  [[ ! -d $out/bin/win32-x64 ]] || cat /usr/share/doc/mingw-w64-common/copyright
}

pack_npm() {
  local folder=$1
  shift
  (cd "$folder" && npm pkg set version="$version" "$@" && npm pack --silent --pack-destination "$out")
}

pack_target() {
  local target=$1 name=e2e-review-$version-$1
  mkdir "$work/$name"
  cp "$out/bin/$target"/* LICENSE "$work/NOTICES" "$work/$name"
  chmod 755 "$work/$name"/e2e-review*
  if [[ $target == win32-* ]]; then
    (cd "$work" && zip -qrX "$name.zip" "$name" && mv "$name.zip" "$out")
  else
    tar -czf "$out/$name.tar.gz" -C "$work" "$name"
  fi
  echo '{"license": "MIT", "preferUnplugged": true}' >"$work/$name/package.json"
  pack_npm "$work/$name" name="@e2e-review/$target" description="The $target binary of e2e-review" \
    "os[]=${target%-*}" "cpu[]=${target#*-}"
}

for target in "$@"; do
  build "$target"
done

write_notices >"$work/NOTICES"
dependencies=()
for folder in "$out"/bin/*; do
  pack_target "${folder##*/}"
  dependencies+=("optionalDependencies.@e2e-review/${folder##*/}=$version")
done
cp -R packaging/npm "$work/launcher"
git ls-files -z LICENSE README.md CHANGELOG.md SKILL.md docs packaging/action/workflow.yml | xargs -0 tar -cf - | tar -xf - -C "$work/launcher"
pack_npm "$work/launcher" "${dependencies[@]}"

(cd "$out" && shasum -a 256 e2e-review-* >SHA256SUMS)
echo "wrote $out"
