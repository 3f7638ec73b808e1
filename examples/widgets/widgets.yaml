---
apiVersion: example.com/v1
kind: Widget
metadata:
  name: cart
spec:
  dependsOn: [{name: stock}]
---
apiVersion: example.com/v1
kind: Widget
metadata:
  name: stock
spec:
  # This is a mistake for Statute to find.
  reconcileAt: now
