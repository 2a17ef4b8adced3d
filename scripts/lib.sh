# shellcheck shell=bash
# Shared by the scripts in this folder.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
java=${JAVA_HOME:+$JAVA_HOME/bin/}java

# build_if_stale FILE...: builds when one of the files is missing, or a source is newer than the last build.
build_if_stale() {
  local stamp="$root/local-stack/target/built" file stale=
  for file in "$stamp" "$@"; do
    [ -e "$file" ] || stale=yes
  done
  if [ -z "$stale" ]; then
    stale=$(find "$root" \( -name target -o -name .dev -o -name .git \) -prune -o \
      \( -name pom.xml -o -path '*/src/main/*' \) -newer "$stamp" -print -quit)
  fi
  [ -n "$stale" ] || return 0
  command -v mvn >/dev/null || { echo "error: Maven (mvn) is needed to build Waybill." >&2; exit 1; }
  echo "building with Maven (the first time takes a few minutes)" >&2
  mvn -B -q -f "$root/pom.xml" package -Dmaven.test.skip=true >&2 || { echo "error: the build failed." >&2; exit 1; }
  touch "$stamp"
}

# run_launcher CLASS ARGUMENT...: becomes one of local-stack's programs.
run_launcher() {
  local target="$root/local-stack/target" class=$1
  shift
  [ -e "$target/local-stack.jar" ] || build_if_stale "$target/local-stack.jar"
  exec "$java" -XX:TieredStopAtLevel=1 -Dwaybill.checkout="$root" \
    -cp "$target/local-stack.jar:$target/lib/*" "dev.waybill.stack.$class" "$@"
}
