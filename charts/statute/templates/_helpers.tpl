{{- define "statute.name" -}}
{{ .Values.fullnameOverride | default .Release.Name }}
{{- end }}

{{- define "statute.selector" -}}
app.kubernetes.io/name: statute
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "statute.labels" -}}
{{ include "statute.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | replace "+" "_" | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* The metadata of a namespaced object. It takes the root and a suffix for the name. */}}
{{- define "statute.metadata" -}}
{{- $root := first . -}}
name: {{ print (include "statute.name" $root) (last .) | quote }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "statute.labels" $root | nindent 2 }}
{{- end }}

{{- define "statute.serviceAccount" -}}
{{ .Values.serviceAccount.name | default (include "statute.name" .) }}
{{- end }}

{{- define "statute.secret" -}}
{{ .Values.tls.existingSecret | default (print (include "statute.name" .) "-tls") }}
{{- end }}

{{- define "statute.config" -}}
{{- $config := deepCopy (.Values.config | default dict) }}
{{- $_ := set $config "apiVersion" ($config.apiVersion | default "statute.dev/v1alpha1") }}
{{- $_ = set $config "kind" "Config" }}
{{- toYaml $config }}
{{- end }}

{{- define "statute.excluded" -}}
{{ append (.Values.registration.excludeNamespaces | default list) .Release.Namespace | uniq | join "," }}
{{- end }}

{{/* The enabled policies, as JSON: for each its preset, groups and children. */}}
{{- define "statute.policies" -}}
{{- $presets := .Files.Get "files/presets.json" | fromJson }}
{{- $all := list }}
{{- range $policy := (.Values.config | default dict).policies }}
{{- if and $policy (ne (toString $policy.enabled) "false") }}
{{- $name := lower ($policy.preset | default "") }}
{{- $preset := get $presets $name | default dict }}
{{- $groups := list }}
{{- range $policy.match | default $preset.match }}
{{- $groups = concat $groups (.groups | default list) }}
{{- end }}
{{- $children := (($policy.rules).childIdentity).children }}
{{- if kindIs "invalid" $children }}
{{- $children = (($preset.rules).childIdentity).children }}
{{- end }}
{{- $all = append $all (dict "preset" $name "groups" $groups "children" $children) }}
{{- end }}
{{- end }}
{{- toJson $all }}
{{- end }}

{{/* What the webhook's and the scanner's pods share. */}}
{{- define "statute.pod" -}}
{{- range $key := list "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" }}
{{- with get $.Values $key }}
{{ dict $key . | toYaml }}
{{- end }}
{{- end }}
automountServiceAccountToken: true
enableServiceLinks: false
securityContext:
  {{- toYaml .Values.podSecurityContext | nindent 2 }}
{{- end }}

{{- define "statute.podMetadata" -}}
{{- $root := first . -}}
labels:
  {{- $own := include "statute.labels" $root | fromYaml }}
  {{- merge (dict "app.kubernetes.io/component" (last .)) $own ($root.Values.podLabels | default dict) | toYaml | nindent 2 }}
annotations:
  {{- merge (dict "checksum/config" (include "statute.config" $root | sha256sum)) ($root.Values.podAnnotations | default dict) | toYaml | nindent 2 }}
{{- end }}

{{- define "statute.container" -}}
{{- with .Values.image -}}
{{- $version := ternary (print "@" .digest) (print ":" (.tag | default $.Chart.AppVersion)) (not (empty .digest)) -}}
image: {{ print .repository $version | quote }}
imagePullPolicy: {{ .pullPolicy }}
{{- end }}
securityContext:
  {{- toYaml .Values.securityContext | nindent 2 }}
terminationMessagePolicy: FallbackToLogsOnError
{{- with .Values.extraEnv }}
env:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
