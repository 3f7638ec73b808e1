config:
  policies:
    shop:
      exceptions:
        old-operator:
          reason: v1 of the widget operator sets no observedGeneration
          until: 2099-03-01
          checks: [observed-generation/missing]
          fieldManagers: [widget-operator]
      rules:
        childIdentity: {mode: Warn}
