# Cattery's configuration. Every value here is the default, so any key, or the file, can be left out.
# Relative paths start at the home. Times take ms, s, m or h; sizes take B, KB, MB or GB.
# Any value can hold environment variables: "${NAME}", or "${NAME:-default}".

http:
  listen: 0.0.0.0:8080     # IPv6 needs quotes: "[::]:8080". Port 0 picks a free one.
  workers: 200             # Calls into apps that may block at the same time.
  queue: 10000             # Requests for one app that may wait for a worker; more get 503.
  queue_timeout: 10s       # How long one may wait; then it gets 503.
  max_connections: 20000   # At most three quarters of the limit on open files.
  max_slow_clients: 1000   # Calls that may wait for their clients, beside the workers.
  max_streams: 100         # Requests at once on one HTTP/2 connection.
  max_header_size: 16KB    # The request line and the header fields together.
  timeout: 60s             # How long a client may stay silent.
  gzip: false              # Whether to compress responses for clients that ask.
  gzip_min_size: 2KB       # Smaller responses stay as they are.
  gzip_types: [text/html, text/plain, text/css, text/xml, text/javascript, application/javascript,
               application/json, application/xml, image/svg+xml]
  trusted_proxies: []      # Whose forwarded headers count, such as [10.0.0.0/8].
  forwarded_headers: [X-Forwarded-For, X-Forwarded-Proto]  # Those that the proxies set.

# See docs/https.md. The files are read again when they change.
https:
  listen: null             # Such as 0.0.0.0:8443. With null there is no HTTPS.
  certificate: conf/certificate.pem  # With its chain.
  key: conf/key.pem
  key_password: null
  client_ca: null          # Authorities whose client certificates are accepted.
  redirect_port: null      # For redirects to HTTPS, if clients reach it by another port.

admin:
  listen: 127.0.0.1:8081   # Plain HTTP, behind the token in work/admin.token.
  https_listen: null       # Such as 0.0.0.0:8444, with the certificate of the https section.
  insecure: false          # Whether the plain address may be beyond loopback.

core:
  java_home: null          # A JDK, 17 or later. With null: JAVA_HOME, then the java on PATH.
  mode: mixed              # Or interpreter, which runs without the JIT.
  options: []              # JVM options, one in each item, such as [-Xmx1g, -Dshop.region=eu].
  agents: []               # Agent jars, each as path or path=arguments.
  archive_after: 10s       # From a deploy to the class archive for the next start. Or null.

# A listed package stands for its sub-packages too.
loader:
  delegation: child-first  # Or parent-first: whether an app or its parent answers first.
  parent_first: []         # Packages that the parent answers first, under child-first.
  child_first: []          # Packages that the app answers first, under parent-first.
  hidden: []               # Packages of the parent that an app cannot see.
  shared: [lib]            # Folders and jars that all apps share.
  extra: []                # Folders and jars on an app's own class path.

deploy:
  strategy: overlap        # Or stop-first, for an app that owns a port or a lock.
  check: warn              # Or strict, so that link errors refuse a release; or off.
  development: false       # Serve a folder in place, and swap its classes as they are compiled.
  share_jars: true         # Or false, for an app that writes into its own jars.
  follow_links: false      # Whether a link in an app's folder may lead out of it.
  start_timeout: 5m        # How long an app may take to start.
  drain_timeout: 30s       # How long requests may take to end on a version that was replaced.
  stop_timeout: 30s        # How long an app may take to stop.
  copy_timeout: 1m         # How long a folder that looks half copied is held back.
  skip_repairs: []         # Leak repairs to leave out, by the names in docs/repairs.md.
  waive: []                # Valves and realms in context.xml that an app may run without.
  convert_javax: auto      # Or always, or never: whether javax.servlet apps are converted.

# Proving that a stopped app is gone pauses every app. See docs/unloading.md.
unload:
  collect_after: 5s        # From a stop to the forced collection. With null: only on request.
  walk_heap: true          # Whether a loader that survives may be searched for in the heap.

# See docs/monitoring.md.
log:
  format: text             # Or json: of the server's log, on standard error.
  app_output: true         # Whether what apps print goes into that log, under their names.
  access: true             # Whether each request gets a line in logs/access.log.
  access_size: 100MB       # From which that file is rotated.
  access_files: 10         # The rotated files that are kept.

# Sessions that several servers share. See docs/scaling.md.
sessions:
  redis: null              # Such as redis://10.0.0.5:6379/0. With null they are in memory.
  password: null           # In place of one in the URL.
  prefix: "cattery:"       # Of the keys in Redis.
  timeout: 2s              # For each call to Redis.
  in_memory: []            # Apps that keep their sessions in memory all the same.

servlets:
  default_encoding: UTF-8  # Where an app names none. With null: the specification's ISO-8859-1.

# See docs/limits.md.
limits:
  archive_size: 8GB        # Unpacked: of a WAR, and of its jars together.
  archive_entries: 1000000 # The same.
  archive_nesting: 100     # Of the folders in an archive.
  archive_ratio: 100       # Of unpacked to packed size, from 256MB on.
  parameters: 10000        # Of one request.
  form_size: 2MB           # A form's body, or all of a multipart one but its uploads.
  parts: 1000              # Of a multipart body.
  part_header_size: 8KB
  sessions: 500000         # Of one app.

# Users and roles, for apps that declare a login. See docs/security.md.
security:
  users:
#    clerk: {password: "made by cattery hash-password", roles: [staff]}
  data_source: null
  ldap: null
  lockout_after: 5         # Failed logins in a row; 0 never locks a user out.
  lockout_time: 5m
  nonce_lifetime: 5m       # How long a DIGEST nonce is good for.
  max_saved_body: 16KB     # The largest body that can wait for a FORM login.

# JNDI objects that apps share. See docs/naming.md.
naming:
  resources:
#    jdbc/shop: {url: "jdbc:postgresql://localhost/shop", username: shop, password: "${DB_PASSWORD}"}
  environment:

# Settings for one app, read again when it is reloaded. Its loader, deploy, servlets, limits and
# security keys are laid over those above.
apps:
#  shop:
#    loader: {parent_first: [org.slf4j]}
#    deploy: {strategy: stop-first}
#    source: /srv/shop.war          # Kept outside webapps/.
#    after: [accounts]              # Apps that start first.
#    parameters: {region: eu}       # Context parameters.
#    naming: {links: {jdbc/db: jdbc/shop}}
