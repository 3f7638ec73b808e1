victoria-metrics-settings:
  source: VictoriaMetrics/operator
  # They get a status only once some agent selects them.
  match: {groups: [operator.victoriametrics.com], kinds: ["*Scrape", VMScrapeConfig, VMProbe, VMRule, VMUser, VMAlertmanagerConfig]}
  whenEmpty: Ready
victoria-metrics:
  source: VictoriaMetrics/operator
  match: {groups: [operator.victoriametrics.com]}
  rows:
    - {fields: [status.updateStatus], is: [failed], means: Failing, message: status.reason}
    - {fields: [status.updateStatus], is: [expanding], means: Working}
    - {fields: [status.updateStatus], is: [paused], means: Paused}
    - {fields: [status.updateStatus], is: [operational], means: Ready}
---
- {is: working, kind: VMCluster.operator.victoriametrics.com, status: {updateStatus: expanding}}
- {is: failing, kind: VMAlert.operator.victoriametrics.com, status: {updateStatus: failed, reason: no such secret}, says: no such secret}
- {is: paused, kind: VMSingle.operator.victoriametrics.com, status: {updateStatus: paused}}
- {is: ready, kind: VMSingle.operator.victoriametrics.com, status: {updateStatus: operational}}
- {is: ready, kind: VMServiceScrape.operator.victoriametrics.com}
