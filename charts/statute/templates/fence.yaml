{{- /* Whoever may patch a webhook configuration could otherwise rewrite any Pod or role. */}}
{{- if and (eq (lower .Values.registration.mode) "managed") (ne (toString .Values.registration.fence) "false") }}
{{- $name := include "statute.name" . }}
{{- $children := list }}
{{- range include "statute.policies" . | fromJsonArray }}
{{- range $child := .children }}
{{- range $group := $child.groups }}
{{- range $child.resources }}
{{- $children = append $children (print $group "/" .) }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- $service := include "statute.extraArg" (list . "service-name") | default $name }}
{{- $namespace := include "statute.extraArg" (list . "service-namespace") | default .Release.Namespace }}
{{- $url := include "statute.extraArg" (list . "webhook-url") | trimSuffix "/" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}-fence
  labels:
    {{- include "statute.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [admissionregistration.k8s.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
  matchConditions:
    - name: statutes-account
      expression: >-
        request.userInfo.username == {{ printf "system:serviceaccount:%s:%s" .Release.Namespace (include "statute.serviceAccount" .) | toJson }}
  variables:
    - name: entries
      expression: object.?webhooks.orValue([])
    - name: builtinGroups
      expression: >-
        {{ include "statute.builtinGroups" . }}
    - name: children
      expression: >-
        {{ uniq $children | sortAlpha | toJson }}.filter(child, request.resource.resource == 'validatingwebhookconfigurations')
  validations:
    - reason: Forbidden
      message: Statute may register its own Service only
      expression: >-
        variables.entries.all(entry,
        {{- if $url }}
          entry.clientConfig.?url.orValue('').startsWith({{ print $url "/" | toJson }}))
        {{- else }}
          has(entry.clientConfig.service)
          && entry.clientConfig.service.namespace == {{ toJson $namespace }}
          && entry.clientConfig.service.name == {{ toJson $service }})
        {{- end }}
    - reason: Forbidden
      message: Statute may register for CREATE and UPDATE only
      expression: >-
        variables.entries.all(entry, entry.?rules.orValue([]).all(rule,
          rule.operations.all(operation, operation in ['CREATE', 'UPDATE'])))
    - reason: Forbidden
      message: Statute may register for custom resources, CRDs, its probe and, to validate them, the children in its config only
      expression: >-
        variables.entries.all(entry, entry.?rules.orValue([]).all(rule, rule.apiGroups.all(group,
          group.contains('.') && !(group in variables.builtinGroups)
          || group == 'apiextensions.k8s.io' && rule.resources == ['customresourcedefinitions']
          || (group == 'coordination.k8s.io' && rule.resources == ['leases']
            || group == '' && rule.resources == ['configmaps'] && request.resource.resource == 'validatingwebhookconfigurations')
            && 'statute.dev/self-check' in entry.?objectSelector.?matchLabels.orValue({})
          || rule.resources.all(resource, variables.children.exists(child,
            ['', '/status', '/finalize'].exists(part, group + '/' + resource == child + part))))))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}-fence
  labels:
    {{- include "statute.labels" . | nindent 4 }}
spec:
  policyName: {{ $name }}-fence
  validationActions: [Deny]
{{- end }}
