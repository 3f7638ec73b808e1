{{- $name := include "statute.name" . }}
{{- $mode := lower .Values.registration.mode }}
{{- if .Values.serviceAccount.create }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "statute.serviceAccount" . | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "statute.labels" . | nindent 4 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
{{- if .Values.rbac.create }}
{{- $groups := .Values.rbac.readGroups | default list }}
{{- range include "statute.policies" . | fromJsonArray }}
{{- $groups = concat $groups (.readGroups | default list) }}
{{- end }}
{{- range .Values.rbac.repairGroups }}
{{- if has . (include "statute.builtinGroups" $ | fromJsonArray) }}
{{- fail (printf "rbac.repairGroups: %s is built in, and only CRDs are retrofitted" .) }}
{{- end }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name | quote }}
  labels:
    {{- include "statute.labels" . | nindent 4 }}
  annotations:
    {{- include "statute.pointer" . | nindent 4 }}
rules:
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [list, watch]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [{{ $name | quote }}]
    verbs: [get, list, watch{{ if eq $mode "managed" }}, patch{{ end }}]
  {{- with $groups }}
  - apiGroups: {{ uniq . | toJson }}
    resources: ["*"]
    verbs: [list, watch]
  {{- end }}
  {{- with .Values.rbac.repairGroups }}
  - apiGroups: {{ toJson . }}
    resources: ["*"]
    verbs: [list, watch]
  - apiGroups: {{ toJson . }}
    resources: ["*/status"]
    verbs: [patch]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name | quote }}
  labels:
    {{- include "statute.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name | quote }}}
subjects:
  - {kind: ServiceAccount, name: {{ include "statute.serviceAccount" . | quote }}, namespace: {{ .Release.Namespace | quote }}}
---
{{- /* It collects the ClusterRole that `statute retrofit` makes for each CRD. Kubernetes fills in the rules. */}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}-repair
  labels:
    {{- include "statute.labels" . | nindent 4 }}
aggregationRule:
  clusterRoleSelectors:
    - matchLabels: {statute.dev/repair: "true"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}-repair
  labels:
    {{- include "statute.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}-repair}
subjects:
  - {kind: ServiceAccount, name: {{ include "statute.serviceAccount" . | quote }}, namespace: {{ .Release.Namespace | quote }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "statute.metadata" (list . "") | nindent 2 }}
rules:
  # For leader election, and for the self-check's dry run. RBAC cannot limit create by name.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ $name | quote }}]
    verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "statute.metadata" (list . "") | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name | quote }}}
subjects:
  - {kind: ServiceAccount, name: {{ include "statute.serviceAccount" . | quote }}, namespace: {{ .Release.Namespace | quote }}}
{{- if has .Release.Namespace (list "kube-system" "kube-node-lease") }}
{{- /* No webhook reaches those namespaces, so the self-check makes its dry run in another. */}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}-self-check
  namespace: default
  labels:
    {{- include "statute.labels" . | nindent 4 }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}-self-check
  namespace: default
  labels:
    {{- include "statute.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}-self-check}
subjects:
  - {kind: ServiceAccount, name: {{ include "statute.serviceAccount" . | quote }}, namespace: {{ .Release.Namespace | quote }}}
{{- end }}
{{- end }}
