{{- if and (ne (lower .Values.registration.mode) "disabled") (ne (toString .Values.uninstallGuard) "false") }}
{{- /*
The webhook refuses this ConfigMap while a CRD is retrofitted. It needs no pod, so it never blocks
while the server is down. It is in "default", since the release's namespace may be terminating.
*/}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "statute.name" . }}-uninstall
  namespace: default
  labels:
    statute.dev/self-check: {{ include "statute.name" . | quote }}
  annotations:
    statute.dev/uninstall: {{ printf "%s %d" .Release.Name .Release.Revision | quote }}
    helm.sh/hook: pre-delete
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end }}
