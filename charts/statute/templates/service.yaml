apiVersion: v1
kind: Service
metadata:
  {{- include "statute.metadata" (list . "") | nindent 2 }}
spec:
  selector:
    {{- include "statute.selector" . | nindent 4 }}
    app.kubernetes.io/component: webhook
  ports:
    - name: https
      port: {{ .Values.service.port }}
      targetPort: webhook
