# The chart's values in the manual's examples.
rbac:
  repairGroups: [cert-manager.io]
config:
  policies:
    shop:
      mode: Audit
      match: [{groups: [example.com]}]
