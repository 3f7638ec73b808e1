apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {plural: widgets, kind: Widget}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                reconcileAt: {type: string, description: "Set to run again, café style"}
            status:
              type: object
---
apiVersion: example.com/v1
kind: Widget
metadata:
  name: cart
  annotations:
    fluxcd.io/reconcileAt: "1"
    reconcile.fluxcd.io/forceAt: "2"
spec:
  reconcileAt: 2026-01-01T00:00:00Z
  dependsOn:
    - name: db
---
apiVersion: example.com/v1
kind: Widget
metadata:
  name: db
spec:
  reconcileNow: no
