{{/* What `statute serve` would refuse to start on, and the values schema cannot see. */}}
{{- define "statute.checkConfig" -}}
{{- $config := .Values.config | default dict }}
{{- $presets := .Files.Get "files/presets.json" | fromJson }}
{{- $defaults := .Files.Get "files/defaults.json" | fromJson }}
{{- include "statute.checkSelector" (list "config.namespaceSelector" $config.namespaceSelector) }}
{{- include "statute.checkExceptions" (list "config" $config.exceptions dict $defaults.checks) }}
{{- include "statute.checkRules" (list "config.defaults" ($config.defaults).rules dict $defaults.rules) }}
{{- range $name, $dialect := $config.dialects }}
  {{- if not (kindIs "invalid" $dialect) }}
    {{- include "statute.checkDialect" (list (print "config.dialects." $name) $dialect) }}
  {{- end }}
{{- end }}
{{- range $name, $policy := $config.policies }}
  {{- if $policy }}
    {{- $path := print "config.policies." $name }}
    {{- $preset := get $presets (lower ($policy.preset | default "")) | default dict }}
    {{- range $i, $entry := $policy.match }}
      {{- if and (not (or $entry.groups $entry.resources $entry.categories)) (kindIs "invalid" $entry.crdSelector) }}
        {{- fail (printf "%s.match[%d] has only empty lists; write groups: [\"*\"] to match all CRDs" $path $i) }}
      {{- end }}
      {{- include "statute.checkSelector" (list (printf "%s.match[%d].crdSelector" $path $i) $entry.crdSelector) }}
    {{- end }}
    {{- include "statute.checkExceptions" (list $path $policy.exceptions $preset.exceptions $defaults.checks) }}
    {{- include "statute.checkRules" (list $path $policy.rules $preset.rules $defaults.rules) }}
  {{- end }}
{{- end }}
{{- end }}

{{/* Lays each of some maps over the one before, as JSON. A null removes nothing. */}}
{{- define "statute.layers" -}}
{{- $all := dict }}
{{- range $layer := . }}
  {{- range $key, $value := $layer }}
    {{- if not (kindIs "invalid" $value) }}
      {{- $_ := set $all $key $value }}
    {{- end }}
  {{- end }}
{{- end }}
{{- toJson $all }}
{{- end }}

{{/* It takes a path, the exceptions there, those of the preset, and the names of all checks. */}}
{{- define "statute.checkExceptions" -}}
{{- $ofPreset := index . 2 | default dict }}
{{- $checks := index . 3 }}
{{- range $name, $written := index . 1 }}
  {{- $path := printf "%s.exceptions.%s" (first $) $name }}
  {{- $e := include "statute.layers" (list (get $ofPreset $name | default dict) $written) | fromJson }}
  {{- if and (not (kindIs "invalid" $written)) (ne (toString $e.enabled) "false") }}
    {{- if not $e.reason }}
      {{- fail (print $path ".reason is required; say why the exception exists") }}
    {{- end }}
    {{- if not (or $e.checks $e.resources $e.namespaces $e.names $e.users $e.groups $e.fieldManagers) }}
      {{- fail (print $path " would cover every finding; give checks, resources, namespaces, names, users, groups or fieldManagers") }}
    {{- end }}
    {{- with $e.until }}
      {{- if (toDate (ternary "2006-01-02" "2006-01-02T15:04:05Z07:00" (eq (len .) 10)) .).IsZero }}
        {{- fail (printf "%s.until: %q is not in the calendar" $path .) }}
      {{- end }}
    {{- end }}
    {{- range $glob := $e.checks }}
      {{- $pattern := regexQuoteMeta $glob | replace "\\*" ".*" | replace "\\?" "." }}
      {{- if not (regexMatch (printf "(?m)^%s$" $pattern) (ternary "" (join "\n" $checks) (contains "\n" $glob))) }}
        {{- fail (printf "%s.checks: %q matches no check; a name is RULE/WORD, such as observed-generation/missing, and observed-generation/* is all of that rule" $path $glob) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}

{{/* It takes a path, the rules there, those of the preset, and the default ones. */}}
{{- define "statute.checkRules" -}}
{{- $written := index . 1 | default dict }}
{{- $path := print (first .) ".rules" }}
{{- $request := include "statute.layers" (list (index . 3).reconcileRequest (index . 2 | default dict).reconcileRequest $written.reconcileRequest) | fromJson }}
{{- if and (not $request.annotation) (ne (lower $request.mode) "disabled") }}
  {{- fail (print $path ".reconcileRequest.annotation is empty; name the operator's request key, or set mode: Disabled") }}
{{- end }}
{{- if and $request.fixedValue (eq (lower $request.acknowledgement) "echo") }}
  {{- fail (print $path ".reconcileRequest.fixedValue cannot be told from an earlier request by its Echo; set acknowledgement to Removal or Change") }}
{{- end }}
{{- $taken := prepend $request.aliases $request.annotation | join " " | lower | splitList " " }}
{{- range $request.companions }}
  {{- if has (lower .) $taken }}
    {{- fail (printf "%s.reconcileRequest.companions: %s is also the annotation, an alias or another companion" $path .) }}
  {{- end }}
  {{- $taken = append $taken (lower .) }}
{{- end }}
{{- include "statute.checkDuration" (list (print $path ".statusChurn.maxHold") ($written.statusChurn).maxHold) }}
{{- include "statute.checkDuration" (list (print $path ".retrofit.assumeAfter") ($written.retrofit).assumeAfter) }}
{{- end }}

{{/* It takes a path and the dialect there. */}}
{{- define "statute.checkDialect" -}}
{{- $dialect := last . }}
{{- if not ($dialect.match).groups }}
  {{- fail (print (first .) ".match.groups is required; list the API groups, or write [\"*\"] for all") }}
{{- end }}
{{- if eq (empty $dialect.static) (empty (or $dialect.rows $dialect.otherwise $dialect.whenEmpty $dialect.ignoreObservedGeneration)) }}
  {{- fail (print (first .) " needs rows, otherwise, whenEmpty or ignoreObservedGeneration, or else static: true") }}
{{- end }}
{{- range $i, $row := $dialect.rows }}
  {{- $path := printf "%s.rows[%d]" (first $) $i }}
  {{- if eq (empty $row.fields) (empty $row.conditions) }}
    {{- fail (print $path ".fields or conditions must be given, and not both") }}
  {{- else if eq (empty $row.is) (empty $row.below) }}
    {{- fail (print $path ".is or below must be given, and not both") }}
  {{- else if not $row.means }}
    {{- fail (print $path ".means is required") }}
  {{- else if and $row.fields $row.reasons }}
    {{- fail (print $path ".reasons goes with conditions, and not with fields") }}
  {{- else if and $row.below $row.conditions }}
    {{- fail (print $path ".below goes with fields, and not with conditions") }}
  {{- else if and $row.ifPresent (not $row.below) }}
    {{- fail (print $path ".ifPresent goes with below") }}
  {{- else if and $row.below (contains "[]" (join " " (append $row.fields $row.below))) }}
    {{- fail (print $path ".below compares single fields, so no path may have []") }}
  {{- else if contains "[]" ($row.message | default "") }}
    {{- fail (print $path ".message is a single field, so its path may not have []") }}
  {{- end }}
{{- end }}
{{- end }}

{{/* It takes a path and the duration there, if there is one. */}}
{{- define "statute.checkDuration" -}}
{{- if and (last .) (not (regexMatch "[1-9]" (last .))) }}
  {{- fail (print (first .) " must be a duration above zero, such as 5m") }}
{{- end }}
{{- end }}

{{/* It takes a path and the label selector there, if there is one. */}}
{{- define "statute.checkSelector" -}}
{{- $selector := last . | default dict }}
{{- $word := "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?" }}
{{- $values := list }}
{{- range $key, $value := $selector.matchLabels }}
  {{- if not (regexMatch (printf "^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?%s$" $word) $key) }}
    {{- fail (printf "%s: %q is not a label key" (first $) $key) }}
  {{- end }}
  {{- $values = append $values ($value | default "") }}
{{- end }}
{{- range $selector.matchExpressions }}
  {{- if eq (empty .values) (has (lower .operator) (list "in" "notin")) }}
    {{- fail (print (first $) ": In and NotIn need values, and Exists and DoesNotExist take none") }}
  {{- end }}
  {{- $values = concat $values (.values | default list) }}
{{- end }}
{{- range $values }}
  {{- if not (regexMatch (printf "^(%s)?$" $word) .) }}
    {{- fail (printf "%s: %q is not a label value" (first $) .) }}
  {{- end }}
{{- end }}
{{- end }}
