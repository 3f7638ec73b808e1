# Statute's config. With none, a CRD is enrolled by labelling it statute.dev/mode.
#
#   config:
#     policies:
#       flux: {preset: flux, mode: Audit}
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
  # Managed: Statute fills in its webhook entries.
  # Static: you apply the output of `statute render`, and Statute may not patch them.
  # Disabled: there are no webhook configurations. This is the emergency stop.
  mode: Managed
  # true lets violations pass while no replica answers.
  failOpen: false
  # Never judged. The release's namespace is added.
  excludeNamespaces: [kube-system]
  annotations: {}

tls:
  # A Secret with tls.crt, tls.key and ca.crt for NAME.NAMESPACE.svc. With it, cert-manager is not needed.
  existingSecret: ""
  certManager:
    # Your issuer, as {name, kind, group}. If empty, the chart makes a CA of its own.
    issuerRef: {}
    duration: 720h
    renewBefore: 240h
    caDuration: 87600h

rbac:
  create: true
  # API groups that Statute may list and watch, for the dependsOn rule.
  # The flux preset adds the two that it needs.
  readGroups: []
serviceAccount:
  create: true
  name: ""
  annotations: {}

replicaCount: 2
podDisruptionBudget:
  enabled: true
  maxUnavailable: 1

service:
  port: 443
ports:
  # Private GKE clusters let the API server reach 10250. With hostNetwork, the kubelet has it.
  webhook: 10250
  health: 8081
  metrics: 8080
hostNetwork: false

# info, debug or error. The decision log is not affected.
logLevel: info
# How long a pod keeps answering after SIGTERM, while the Service drops it.
shutdownDelaySeconds: 5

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
# These meet the restricted Pod Security profile. The image's user is 65532.
podSecurityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
extraArgs: []
extraEnv: []
extraVolumes: []
extraVolumeMounts: []

# Runs `statute scan` on the enrolled CRDs, under a read-only account of its own.
scan:
  enabled: false
  interval: 5m
  # How long a generation or a request may wait for its controller.
  threshold: 10m
  # More API groups to list. It has rbac.readGroups, the groups that policies
  # name without globs, and their children other than Secrets.
  readGroups: []
  resources:
    requests: {cpu: 20m, memory: 64Mi}
    limits: {memory: 512Mi}

networkPolicy:
  enabled: false
  # NetworkPolicy peers that may reach each port. Empty allows all.
  webhookFrom: []
  metricsFrom: []

# These two need the Prometheus operator's CRDs.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
alerts:
  enabled: false
  labels: {}
  # Keep it under tls.certManager.renewBefore.
  certificateDays: 7

# A ConfigMap for Grafana's dashboard sidecar.
dashboard:
  enabled: false
  labels: {grafana_dashboard: "1"}
