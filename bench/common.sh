#!/usr/bin/env bash
# What the benchmarks share. Each server gets a home in $scratch, and is stopped on exit.
# shellcheck disable=SC2034 # The benchmarks read these variables.
export LC_ALL=C

fail() {
  echo "$1" >&2
  exit "${2:-1}"
}

java_home_on_path() { dirname "$(dirname "$(readlink -f "$(command -v java)")")"; }
export JAVA_HOME=${JAVA_HOME:-$(java_home_on_path)}

scratch=$(mktemp -d)
declare -A pids urls
clean_up() {
  kill "${pids[@]}" 2>/dev/null || true
  wait
  rm -rf "$scratch"
}
trap clean_up EXIT

# await SERVER COMMAND...: repeats the command until it succeeds, for a minute at most.
await() {
  local server=$1 deadline=$((SECONDS + 60))
  shift
  until "$@"; do
    if ((SECONDS > deadline)) || ! kill -0 "${pids[$server]}" 2>/dev/null; then
      fail "$server does not answer as expected. Its log:"$'\n'"$(<"$scratch/$server/log")"
    fi
    sleep 0.2
  done
}

read_url() { urls[$1]=$(grep -m 1 -oP 'Serving \Khttp://[0-9.:]+' "$scratch/$1/log"); }

# start SERVER JVM_OPTION...
start() {
  local home=$scratch/$1
  mkdir -p "$home/webapps"
  : >"$home/log"
  "bench/servers/$1" "$home" "${@:2}" >>"$home/log" 2>&1 &
  pids[$1]=$!
  await "$1" read_url "$1"
}

# User and system time of all the process's threads, the compiler's and the collector's too.
cpu_ticks() { awk '{ sub(/.*\) /, ""); print $12 + $13 }' "/proc/$1/stat"; }

# describe_machine JVM_OPTION...
describe_machine() {
  echo "$(nproc) cores, shared with the client:$(grep -m 1 'model name' /proc/cpuinfo | cut -d : -f 2)"
  echo "$("$JAVA_HOME/bin/java" --version | sed -n 1p), $*"
}
