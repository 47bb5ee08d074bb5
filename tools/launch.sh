# Shared by the scripts beside this file: builds a module if it is stale, then runs its main class.
# The caller sets $script, $module and $main, and may name one more module to build in $also.
# --skip-build, as the first argument, runs the classes as they are.

root=$(CDPATH='' cd -- "$(dirname -- "$script")/.." && pwd)
target=$root/$module/target
java=${JAVA_HOME:+$JAVA_HOME/bin/}java

fail() {
  echo "$1" >&2
  exit 1
}

is_stale() (
  cd "$root"
  [ -f "$target/launch.built" ] && [ -f "$target/launch.classpath" ] || return 0
  # Directories are compared too, which notices deleted files.
  for part in flink-connector-kafkasrc tools/broker "$module" $also; do
    [ -d "$part/target/classes" ] || return 0
    [ -z "$(find pom.xml "$part/pom.xml" "$part/src/main" -newer "$target/launch.built")" ] || return 0
  done
  return 1
)

build() {
  command -v mvn >/dev/null || fail "Maven is needed to build this, but mvn is not on the PATH."
  echo "Building. The first time, Maven downloads Flink and Kafka, which can take a few minutes." >&2
  mkdir -p "$target"
  # Stamped before the build, so that a file saved during it counts as changed.
  touch "$target/launch.building"
  (cd "$root" && mvn --batch-mode -Dquick --projects "$module${also:+,$also}" --also-make compile) \
    </dev/null >"$target/launch.log" 2>&1 || {
    tail -n 30 "$target/launch.log" >&2
    fail "The build failed; it needs JDK 25 and Maven 3.10, or later ones. The whole log is in $target/launch.log"
  }
  mv "$target/launch.building" "$target/launch.built"
}

command -v "$java" >/dev/null || fail "JDK 25 or later is needed, but $java was not found."
# This option starts no JVM.
release=$("$java" -fullversion 2>&1 | sed -n 's/.* version "\([0-9]*\).*/\1/p')
[ "${release:-0}" -ge 25 ] || fail "JDK 25 or later is needed, but $java is older. Point JAVA_HOME at one."
if [ "${1:-}" = --skip-build ]; then
  shift
  [ -f "$target/launch.classpath" ] || fail "Nothing is built yet. Run this once without --skip-build."
elif is_stale; then
  build
fi

# These JVMs are short-lived or only start others, so quick compilation suits them. JAVA_OPTS can override it.
# Flink needs the JDK's internals, and the codecs need native code; without these options Java warns of both.
# shellcheck disable=SC2086
exec "$java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC \
  --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow \
  --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED ${JAVA_OPTS:-} \
  -cp "$target/classes:$(cat "$target/launch.classpath")" "$main" "$@"
