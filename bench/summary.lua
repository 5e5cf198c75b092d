-- Makes wrk end with one line: requests, seconds, the 99th percentile in microseconds, failures.
function done(summary, latency)
  local errors = summary.errors
  local failures = errors.connect + errors.read + errors.write + errors.status + errors.timeout
  print(string.format("%d %f %d %d",
    summary.requests, summary.duration / 1e6, latency:percentile(99), failures))
end
