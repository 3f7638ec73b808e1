{{- $mode := lower .Values.registration.mode }}
{{- if ne $mode "disabled" }}
{{- $own := include "statute.pointer" . | fromYaml }}
{{- /* AKS would otherwise keep editing each webhook's namespaceSelector. */}}
{{- $_ := set $own "admissions.enforcer/disabled" "true" }}
{{- if and (eq $mode "static") (not .Values.tls.existingSecret) }}
{{- $_ := set $own "cert-manager.io/inject-ca-from" (printf "%s/%s" .Release.Namespace (include "statute.name" .)) }}
{{- end }}
{{- /* There is no webhooks field, so that Helm neither owns nor resets the webhooks. */}}
{{- range list "MutatingWebhookConfiguration" "ValidatingWebhookConfiguration" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: {{ . }}
metadata:
  name: {{ include "statute.name" $ | quote }}
  labels:
    {{- include "statute.labels" $ | nindent 4 }}
  annotations:
    {{- merge dict ($.Values.registration.annotations | default dict) $own | toYaml | nindent 4 }}
{{- end }}
{{- end }}
