grafana-routes:
  source: grafana/grafana-operator
  match: {groups: [grafana.integreatly.org], kinds: [GrafanaNotificationPolicyRoute]}
  whenEmpty: Ready
grafana-instances:
  source: grafana/grafana-operator
  match: {groups: [grafana.integreatly.org], kinds: [Grafana]}
  rows:
    - {fields: [status.stageStatus], is: [failed], means: Failing, message: status.lastMessage}
    - {fields: [status.stageStatus], is: [in progress], means: Working}
    - {fields: [status.stageStatus], is: [success], means: Ready}
grafana:
  source: grafana/grafana-operator
  match: {groups: [grafana.integreatly.org]}
  rows:
    - {conditions: [Suspended], is: [True], means: Paused}
    - {conditions: ["NoMatching*", InvalidSpec], is: [True], means: Failing}
    - {conditions: ["*Synchronized"], is: [False], means: Failing}
    - {conditions: ["*Synchronized"], is: [True], means: Ready}
---
- {is: ready, kind: GrafanaNotificationPolicyRoute.grafana.integreatly.org}
- {is: failing, kind: Grafana.grafana.integreatly.org, status: {stage: deployment, stageStatus: failed}}
- {is: failing, kind: GrafanaDashboard.grafana.integreatly.org, conditions: [NoMatchingInstance=True]}
- {is: failing, kind: GrafanaDatasource.grafana.integreatly.org, conditions: [DatasourceSynchronized=False]}
- {is: paused, kind: GrafanaFolder.grafana.integreatly.org, conditions: [Suspended=True]}
