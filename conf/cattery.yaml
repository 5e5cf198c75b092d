# Cattery's configuration. Every value here is the default, so any key, or the file, can be left out.
# Relative paths start at the home. Times take ms, s, m or h; sizes take B, KB or MB.

http:
  listen: 0.0.0.0:8080     # IPv6 needs quotes: "[::]:8080". Port 0 picks a free one.
  workers: 200             # Calls into apps that may block at the same time.
  queue: 10000             # Requests that may wait for a worker; more get 503.
  max_header_size: 16KB    # The request line and the header fields together.
  timeout: 60s             # How long a client may stay silent.

admin:
  listen: 127.0.0.1:8081   # Plain HTTP, behind the token in work/admin.token.

core:
  java_home: null          # A JDK, 17 or later. With null: JAVA_HOME, then the java on PATH.
  mode: mixed              # Or interpreter, which runs without the JIT.
  options: []              # JVM options, one in each item, such as [-Xmx1g, -Dshop.region=eu].
  agents: []               # Agent jars, each as path or path=arguments.

# A listed package stands for its sub-packages too.
loader:
  delegation: child-first  # Or parent-first: whether an app or its parent answers first.
  parent_first: []         # Packages that the parent answers first, under child-first.
  child_first: []          # Packages that the app answers first, under parent-first.
  hidden: []               # Packages of the parent that an app cannot see.
  shared: [lib]            # Folders and jars that all apps share.

deploy:
  strategy: overlap        # Or stop-first, for an app that owns a port or a lock.
  check: warn              # Or off.
  start_timeout: 5m        # How long an app may take to start.
  drain_timeout: 30s       # How long requests may take to end on a version that was replaced.
  stop_timeout: 30s        # How long an app may take to stop.
  copy_timeout: 1m         # How long a folder that looks half copied is held back.
  skip_repairs: []         # Leak repairs to leave out, by the names in docs/repairs.md.

# Proving that a stopped app is gone pauses every app. See docs/unloading.md.
unload:
  collect_after: 5s        # From a stop to the forced collection. With null: only on request.
  walk_heap: true          # Whether a loader that survives may be searched for in the heap.

# The loader and deploy keys for one app, laid over those above and read again when it is reloaded.
apps:
#  shop:
#    loader: {parent_first: [org.slf4j]}
#    deploy: {strategy: stop-first}
