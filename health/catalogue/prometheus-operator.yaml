prometheus-operator:
  source: prometheus-operator/prometheus-operator
  # They get a status only behind a feature gate.
  match: {groups: [monitoring.coreos.com], kinds: [ServiceMonitor, PodMonitor, PrometheusRule, Probe, ScrapeConfig, AlertmanagerConfig]}
  static: true
---
- {is: ready, kind: PodMonitor.monitoring.coreos.com}
