opentelemetry:
  source: open-telemetry/opentelemetry-operator
  match: {groups: [opentelemetry.io], kinds: [Instrumentation]}
  whenEmpty: Ready
---
- {is: ready, kind: Instrumentation.opentelemetry.io}
