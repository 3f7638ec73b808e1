apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "statute.metadata" (list . "") | nindent 2 }}
data:
  config.yaml: |
    {{- include "statute.config" . | nindent 4 }}
