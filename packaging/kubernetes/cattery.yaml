admin:
  # The probes come from outside the pod. All else needs the token, and shop.yaml has a network policy.
  listen: 0.0.0.0:8081
  insecure: true
core:
  options: [-XX:MaxRAMPercentage=60]
  archive_after: null  # work/ goes with the pod, so no later start could use the archive.
deploy:
  drain_timeout: 20s
  stop_timeout: 10s
log:
  format: json
  access: false
sessions:
  redis: redis://redis:6379
  password: ${REDIS_PASSWORD}
