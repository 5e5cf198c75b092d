apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  replicas: 2
  selector:
    matchLabels: {app: shop}
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  template:
    metadata:
      labels: {app: shop}
    spec:
      # The pause, both timeouts of cattery.yaml, and 10 s for the JVM's shutdown hooks.
      terminationGracePeriodSeconds: 50
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: cattery
          image: shop:1  # Your own, with the WAR in it.
          ports:
            - {name: http, containerPort: 8080}
            - {name: admin, containerPort: 8081}
          env:
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: shop, key: redis-password}
          # /readyz also answers 200 for an app that has failed, so the rollout waits for a page of the app.
          startupProbe:
            httpGet: {path: /shop/, port: http}
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: admin}
            timeoutSeconds: 5
          lifecycle:
            # The port closes at SIGTERM, so the balancers must have dropped the pod by then.
            preStop:
              exec: {command: [sleep, "5"]}
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/cattery}
            - {name: scratch, mountPath: /tmp, subPath: tmp}
            - {name: scratch, mountPath: /var/lib/cattery/logs, subPath: logs}
            - {name: scratch, mountPath: /var/lib/cattery/work, subPath: work}
            # One token for all pods, which Prometheus can be given.
            - {name: secret, mountPath: /var/lib/cattery/work/admin.token, subPath: admin-token}
      volumes:
        - name: config
          configMap: {name: shop-config}
        - name: scratch
          emptyDir: {}
        - name: secret
          secret: {secretName: shop}
---
apiVersion: v1
kind: Service
metadata:
  name: shop
spec:
  selector: {app: shop}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: shop
spec:
  podSelector:
    matchLabels: {app: shop}
  ingress:
    - ports: [port: http]
    - ports: [port: admin]
      from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
