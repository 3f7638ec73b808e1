# web waits until api has the same version label, and is ready at that generation.
# Change the label and the spec of each release in the same commit.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: web
  namespace: flux-system
  labels:
    app.kubernetes.io/version: 2.0.0
spec:
  interval: 30m
  chartRef:
    kind: OCIRepository
    name: web
  dependsOn:
    - name: api
      # This replaces Flux's own check, so it repeats it.
      readyExpr: >-
        dep.metadata.labels['app.kubernetes.io/version'] == self.metadata.labels['app.kubernetes.io/version'] &&
        dep.status.observedGeneration == dep.metadata.generation &&
        dep.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')
