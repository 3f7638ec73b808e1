# This stands for Argo CD's own manifests, with a script that a team has written.
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
data:
  resource.customizations.health.example.com_Invoice: |
    return {status = obj.status and obj.status.paid and "Healthy" or "Progressing"}
