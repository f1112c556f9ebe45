# Sourced by the launchers beside it, which set $root to the checkout.

# launch MODULE JAR [JAVA-ARGUMENT...]: builds MODULE/target/JAR if it is missing or stale, then becomes the JVM.
# The JVM's arguments name the jar as "$root/MODULE/target/JAR".
launch() {
    module=$1 jar=$root/$1/target/$2
    shift 2
    if is_stale; then
        mkdir -p "$root/target"
        (
            flock 9 2>/dev/null # several launchers may start at once
            is_stale || exit 0
            echo "pigeonhole: building $module" >&2
            cd "$root" &&
                mvn -B -Dquick -Dmaven.test.skip -pl "$module" -am package </dev/null >target/build.log 2>&1 &&
                touch "$jar"
        ) 9>"$root/target/build.lock" || {
            tail -n 20 "$root/target/build.log" >&2
            echo "pigeonhole: the build failed; it needs Maven and JDK 17 or later. See $root/target/build.log" >&2
            exit 1
        }
    fi
    exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" "$@"
}

is_stale() {
    [ ! -f "$jar" ] || [ -n "$(
        for part in layout "$module" $(sed -n 's|.*<artifactId>pigeonhole-\(.*\)<.*|\1|p' "$root/$module/pom.xml"); do
            find "$root/pom.xml" "$root/$part/pom.xml" "$root/$part/src/main" -newer "$jar" 2>/dev/null
        done
    )" ]
}
