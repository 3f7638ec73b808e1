# The chart's values schema, without `config`, which comes from the Go types.
$schema: http://json-schema.org/draft-07/schema#
type: object
additionalProperties: false
definitions:
  bool: &bool {type: boolean}
  text: &text {type: string}
  object: &object {type: [object, "null"]}
  objects: &objects {type: [array, "null"], items: {type: object}}
  texts: &texts {type: [object, "null"], additionalProperties: {type: string}}
  port: &port {type: integer, minimum: 1, maximum: 65535}
  duration: &duration {type: string, pattern: "^([0-9]+h)?([0-9]+m)?([0-9]+s)?$", minLength: 2}
  groups: &groups
    type: [array, "null"]
    items:
      description: the exact group of a CRD
      type: string
      pattern: '^[a-z0-9-]+(\.[a-z0-9-]+)+$'
  closed: &closed {type: object, additionalProperties: false}
properties:
  # Helm passes these to a subchart, and `enabled` is the usual condition for one.
  global: *object
  enabled: *bool
  image:
    <<: *closed
    required: [repository]
    properties:
      repository: {type: string, minLength: 1}
      tag: {type: [string, integer]}
      digest: {type: string, pattern: "^(sha256:[0-9a-f]{64})?$"}
      pullPolicy: {enum: [Always, IfNotPresent, Never]}
  imagePullSecrets: *objects
  fullnameOverride: {type: string, pattern: "^([a-z]([-a-z0-9]{0,51}[a-z0-9])?)?$"}
  registration:
    <<: *closed
    required: [mode, failOpen]
    properties:
      mode: {enum: [Managed, Static, Disabled, managed, static, disabled]}
      failOpen: *bool
      fence: *bool
      excludeNamespaces:
        type: [array, "null"]
        items: {type: string, pattern: "^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$"}
      annotations: *texts
  uninstallGuard: *bool
  tls:
    <<: *closed
    properties:
      existingSecret: *text
      clientCA: {type: string, pattern: '^$|BEGIN CERTIFICATE'}
      certManager:
        <<: *closed
        properties:
          issuerRef:
            <<: *closed
            properties: {name: *text, kind: *text, group: *text}
            dependencies: {kind: [name], group: [name]}
          duration: *duration
          renewBefore: {anyOf: [*duration, {enum: ["", null]}]}
          caDuration: *duration
  rbac:
    <<: *closed
    properties: {create: *bool, readGroups: *groups, repairGroups: *groups}
  serviceAccount:
    <<: *closed
    properties: {create: *bool, name: *text, annotations: *texts}
  replicaCount: {type: integer, minimum: 0}
  podDisruptionBudget:
    <<: *closed
    properties: {enabled: *bool, maxUnavailable: {type: [integer, string]}}
  service:
    <<: *closed
    properties: {port: *port}
  ports:
    <<: *closed
    required: [webhook, health, metrics]
    properties: {webhook: *port, health: *port, metrics: *port}
  hostNetwork: *bool
  logLevel: {enum: [info, debug, error]}
  shutdownDelaySeconds: {type: integer, minimum: 0, maximum: 600}
  resources: *object
  priorityClassName: *text
  nodeSelector: *texts
  tolerations: *objects
  affinity: *object
  topologySpreadConstraints: *objects
  podLabels: *texts
  podAnnotations: *texts
  podSecurityContext: *object
  securityContext: *object
  extraArgs: {type: [array, "null"], items: *text}
  extraEnv: *objects
  extraVolumes: *objects
  extraVolumeMounts: *objects
  scan:
    <<: *closed
    properties: {enabled: *bool, interval: *duration, threshold: *duration, reports: *bool, readGroups: *groups, resources: *object}
  networkPolicy:
    <<: *closed
    properties: {enabled: *bool, webhookFrom: *objects, metricsFrom: *objects}
  serviceMonitor:
    <<: *closed
    properties: {enabled: *bool, interval: *duration, labels: *texts}
  alerts:
    <<: *closed
    properties: {enabled: *bool, labels: *texts, certificateDays: {type: number, exclusiveMinimum: 0}}
  dashboard:
    <<: *closed
    properties: {enabled: *bool, labels: *texts}
