# Statute's config, such as `{policies: {flux: {preset: flux, mode: Audit}}}`.
# With none, a CRD is enrolled by labelling it statute.dev/mode.
config: {}

image:
  # No image is published. `make image` builds this one, and `make push` one for your registry.
  repository: localhost/statute
  # The chart's appVersion if empty.
  tag: ""
  # Takes the tag's place if set.
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# The name of all objects. The release's name if empty.
fullnameOverride: ""

registration:
  # Managed: Statute fills in its webhooks.
  # Static: you run `statute render --apply`, and Statute may not patch them.
  # Disabled: there are no webhook configurations. This is the emergency stop.
  mode: Managed
  # true lets violations pass while no replica answers.
  failOpen: false
  # A ValidatingAdmissionPolicy that limits what Statute's account may register.
  fence: true
  # Never checked. The release's namespace is added.
  excludeNamespaces: [kube-system]
  # For the two webhook configurations.
  annotations: {}

# A hook that refuses to uninstall Statute while a CRD is retrofitted.
uninstallGuard: true

tls:
  # A Secret with tls.crt, tls.key and ca.crt for NAME.NAMESPACE.svc. With it, cert-manager is not needed.
  existingSecret: ""
  # A CA in PEM. With it, the webhook accepts only an API server that has a client certificate from it.
  clientCA: ""
  certManager:
    # Your issuer, as {name, kind, group}. If empty, the chart makes a CA of its own.
    issuerRef: {}
    # How long the serving certificate lasts.
    duration: 720h
    # It must be below the duration.
    renewBefore: 240h
    # How long the chart's own CA lasts.
    caDuration: 87600h

rbac:
  create: true
  # API groups that Statute may list and watch, for the dependsOn rule. A preset adds those that it needs.
  readGroups: []
  # API groups whose CRDs a label or a policy may retrofit. Statute may then list and watch their objects, and patch their status.
  # `statute retrofit` needs none: it grants the same for one CRD.
  repairGroups: []
serviceAccount:
  create: true
  # The name of all objects if empty.
  name: ""
  annotations: {}

replicaCount: 2
podDisruptionBudget:
  enabled: true
  maxUnavailable: 1

service:
  port: 443
ports:
  # Private GKE clusters let the API server reach 10250. With hostNetwork, and on Fargate, the kubelet has it.
  webhook: 10250
  health: 8081
  metrics: 8080
# For an API server that cannot reach the pods' network.
hostNetwork: false

# info, debug or error. The decision log is not affected.
logLevel: info
# How long a pod keeps answering after SIGTERM, while the Service drops it.
shutdownDelaySeconds: 5

# The memory limit is also given to the Go runtime.
resources:
  requests: {cpu: 50m, memory: 64Mi}
  limits: {memory: 512Mi}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
# If empty, the replicas prefer different nodes and zones.
topologySpreadConstraints: []
podLabels: {}
podAnnotations: {}
# It meets the restricted Pod Security profile. The image's user is 65532.
podSecurityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
# It meets that profile too.
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
# More flags of `statute serve`.
extraArgs: []
extraEnv: []
extraVolumes: []
extraVolumeMounts: []

scan:
  # Runs `statute scan` on the enrolled and the retrofitted CRDs, under an account of its own.
  enabled: false
  # The pause between scans.
  interval: 5m
  # How long a generation or a request may wait for its controller.
  threshold: 10m
  # Keeps the findings in the cluster as reports of openreports.io, whose CRDs must be installed.
  reports: false
  # More API groups to list. It has those under rbac, the groups that policies
  # name without globs, and their children other than Secrets.
  readGroups: []
  # As for the webhook.
  resources:
    requests: {cpu: 20m, memory: 64Mi}
    limits: {memory: 512Mi}

networkPolicy:
  enabled: false
  # NetworkPolicy peers that may reach the webhook. Empty allows all.
  webhookFrom: []
  # The same for the metrics.
  metricsFrom: []

serviceMonitor:
  # It needs the Prometheus operator's CRDs.
  enabled: false
  interval: 30s
  labels: {}
alerts:
  # A PrometheusRule, which needs those CRDs too.
  enabled: false
  labels: {}
  # How many days before the certificate expires its alert fires. Keep it under tls.certManager.renewBefore.
  certificateDays: 7

dashboard:
  # A ConfigMap for Grafana's dashboard sidecar.
  enabled: false
  labels: {grafana_dashboard: "1"}
