# Three replicas on a Postgres of your own. Push the image, name it below, and then:
#
#   kubectl create secret generic boardroom-database --from-file=url=FILE_WITH_THE_URL
#   kubectl create secret generic boardroom-metrics --from-file=token=FILE_WITH_A_TOKEN
#   kubectl apply -f deploy/kubernetes.yaml
#
# Prometheus must send that token as its scrapes' bearer token. Without it there are no metrics.
# Put an Ingress that ends TLS in front of the Service: see docs/operating.md.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: boardroom
spec:
  replicas: 3
  selector:
    matchLabels: { app: boardroom }
  strategy:
    # If the new version migrates the database, the old pods stand down. So start all new ones at once.
    rollingUpdate: { maxUnavailable: 0, maxSurge: 100% }
  template:
    metadata:
      labels: { app: boardroom }
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8000"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30 # the drain, and 10 seconds to stop
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: boardroom }
      volumes:
        - name: database
          secret: { secretName: boardroom-database, defaultMode: 288 } # 0440
        - name: scratch
          emptyDir: {}

      # Pods that start together take turns, and all but the first find nothing to do.
      initContainers:
        - name: migrate
          image: &image boardroom:0.8.0
          command: [boardroom, migrate]
          envFrom: &settings
            - configMapRef: { name: boardroom }
          volumeMounts: &mounts
            - { name: database, mountPath: /run/secrets/database, readOnly: true }
            - { name: scratch, mountPath: /tmp }
          securityContext: &confined
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }

      containers:
        - name: server
          image: *image
          command: [boardroom, serve]
          envFrom: *settings
          env:
            - name: BOARDROOM_METRICS_TOKEN
              valueFrom:
                secretKeyRef: { name: boardroom-metrics, key: token, optional: true }
          volumeMounts: *mounts
          securityContext: *confined
          ports:
            - { name: http, containerPort: 8000 }
          resources:
            requests: { cpu: 500m, memory: 512Mi }
            limits: { memory: 1Gi }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 1
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 3
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 2
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: boardroom
data:
  BOARDROOM_DATABASE_URL_FILE: /run/secrets/database/url
  BOARDROOM_MIGRATE: "off"
  # Longer than the readiness probe takes to fail, and the Ingress to hear of it.
  BOARDROOM_DRAIN_SECONDS: "10"
  # Narrow this to the network of the Ingress's pods.
  BOARDROOM_TRUSTED_PROXIES: 10.0.0.0/8
---
apiVersion: v1
kind: Service
metadata:
  name: boardroom
spec:
  selector: { app: boardroom }
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: boardroom
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: boardroom }
