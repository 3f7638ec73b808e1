{{- if .Values.alerts.enabled }}
{{- $ours := printf "namespace=%q" .Release.Namespace }}
{{- $resource := "{{ $labels.resource }}" -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "statute.metadata" (list . "") | nindent 2 }}
    {{- with .Values.alerts.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  groups:
    - name: statute
      rules:
        {{- if ne (lower .Values.registration.mode) "disabled" }}
        - alert: StatuteWebhookUnreachable
          expr: |-
            min by (phase) (statute_webhook_reachable{ {{- $ours -}} }) == 0
            or min by (phase) (statute_ca_verifies{ {{- $ours -}} }) == 0
            or absent(statute_webhook_reachable{ {{- $ours -}} })
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: The API server cannot use Statute's webhook.
            description: Edits and warnings are being skipped. Run `statute doctor`.
        - alert: StatuteRegistrationStale
          expr: max by (phase) (statute_registration_stale{ {{- $ours -}} }) > 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: Statute's webhooks are not those that its config and the CRDs call for.
            description: Some writes may not be checked. Run `statute doctor`.
        - alert: StatuteExceptionEnding
          expr: min by (policy, exception) (statute_exception_end_timestamp_seconds{ {{- $ours -}} }) - time() < 14 * 86400
          labels: {severity: info}
          annotations:
            summary: The exception {{ "{{ $labels.exception }}" }} ends within 14 days, or has ended.
            description: "`statute report` shows who still uses it. Remove it, or give it a later until."
        - alert: StatuteRegistrationDegraded
          expr: |-
            sum by (phase) (rate(statute_registration_errors_total{ {{- $ours -}} }[5m])) > 0
            or max by (phase) (statute_registration_coarse_resources{ {{- $ours -}} }) > 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: Statute cannot register all of its match conditions.
            description: The leader's log gives the cause, or the resources that are sent every time and fail open.
        {{- end }}
        - alert: StatuteCertificateExpiring
          expr: min(statute_certificate_expiry_timestamp_seconds{ {{- $ours -}} }) - time() < {{ .Values.alerts.certificateDays }} * 86400
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: Statute's certificate expires in less than {{ .Values.alerts.certificateDays }} days.
            description: Check the Secret {{ include "statute.secret" . }} and whatever renews it.
        - alert: StatuteControllerDenied
          expr: sum by (resource) (rate(statute_decisions_total{ {{- $ours -}} ,decision="denied",subresource="status"}[20m])) > 0
          for: 25m
          labels: {severity: warning}
          annotations:
            summary: Status writes to {{ $resource }} keep being denied.
            description: Its controller cannot report. Find the check with `statute report`, or label the CRD statute.dev/mode=warn.
        - alert: StatuteRuleInactive
          expr: max by (resource, rule, reason) (statute_rule_inactive{ {{- $ours -}} }) > 0
          for: 30m
          labels: {severity: info}
          annotations:
            summary: The rule {{ "{{ $labels.rule }}" }} cannot work on {{ $resource }}.
            description: The reason is {{ "{{ $labels.reason }}" }}. The server's log names the fix.
        - alert: StatuteLogDropping
          expr: sum(rate(statute_decision_log_dropped_total{ {{- $ours -}} }[5m])) > 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: Statute is dropping lines of its decision log.
            description: Its standard output is blocked or closed. The API server's audit log still has the findings.
        - alert: StatuteRetrofitMissing
          expr: max by (resource) (statute_retrofit_state{ {{- $ours -}} ,state="missing"}) > 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: The CRD {{ $resource }} should have the retrofit, and lacks it.
            description: It was last written without Statute, or the server may not repair it. Run `statute retrofit {{ $resource }}`.
        - alert: StatuteRetrofitPartial
          expr: max by (resource) (statute_retrofit_state{ {{- $ours -}} ,state="partial"}) > 0
          for: 15m
          labels: {severity: info}
          annotations:
            summary: The CRD {{ $resource }} can take only a part of the retrofit.
            description: "`statute readiness` says which readers it still misleads."
        - alert: StatuteRetrofitUnstamped
          expr: |-
            max by (resource) (statute_retrofit_unstamped_objects{ {{- $ours -}} }) > 0
            {{- if .Values.scan.enabled }}
            or max by (resource) (statute_scan_findings{ {{- $ours -}} ,check="retrofit/unstamped"}) > 0
            {{- end }}
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: Objects of {{ $resource }} have missed the retrofit's edit, so readers wait for them.
            description: Check that the API server reaches the webhook, and run `statute retrofit {{ $resource }}`.
        - alert: StatuteRetrofitUnwatched
          expr: max by (resource) (statute_retrofit_repair_forbidden{ {{- $ours -}} }) > 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: Statute may not repair the objects of {{ $resource }} after an outage.
            description: Run `statute retrofit {{ $resource }}`, which grants the rights.
        {{- if .Values.scan.enabled }}
        - alert: StatuteRetrofitWaiting
          expr: max by (resource) (statute_scan_findings{ {{- $ours -}} ,check="retrofit/waiting"}) > 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: The retrofit holds back objects of {{ $resource }}.
            description: Their controller is down, or does not report. `statute scan {{ $resource }}` names them.
        - alert: StatuteStaleReady
          expr: max by (resource) (statute_scan_findings{ {{- $ours -}} ,check="observed-generation/stale-ready"}) > 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: Objects of {{ $resource }} report Ready for an old generation.
            description: Their controller may be down. `statute scan {{ $resource }}` names them.
        - alert: StatuteRequestUnhandled
          expr: max by (resource) (statute_scan_findings{ {{- $ours -}} ,check="reconcile-request/unhandled"}) > 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: Reconcile requests on {{ $resource }} are not being handled.
            description: Their controller may be down. `statute scan {{ $resource }}` names them.
        - alert: StatuteScanFailing
          expr: |-
            max by (resource) (statute_scan_findings{ {{- $ours -}} ,check="scan/unreadable"}) > 0
            or time() - max(statute_scan_last_success_timestamp_seconds{ {{- $ours -}} }) > {{ include "statute.seconds" .Values.scan.interval }} + 600
            or absent(statute_scan_last_success_timestamp_seconds{ {{- $ours -}} })
          for: 1h
          labels: {severity: info}
          annotations:
            summary: Statute's scan is incomplete, so its alerts may be silent.
            description: Read the scan pod's log. A group that it may not list belongs in scan.readGroups.
        {{- end }}
{{- end }}
