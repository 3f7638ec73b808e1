{{- if not .Values.tls.existingSecret }}
{{- /* Only a real install finds a namespace, so `helm template` works without --api-versions. */}}
{{- if not (.Capabilities.APIVersions.Has "cert-manager.io/v1") }}
{{- if lookup "v1" "Namespace" "" "kube-system" }}
{{- fail "cert-manager is not installed (the cluster has no cert-manager.io/v1); install it first, or set tls.existingSecret" }}
{{- end }}
{{- end }}
{{- $name := include "statute.name" . }}
{{- $options := .Values.tls.certManager }}
{{- if and $options.renewBefore $options.duration }}
{{- if ge (include "statute.seconds" $options.renewBefore | atoi) (include "statute.seconds" $options.duration | atoi) }}
{{- fail (printf "tls.certManager.renewBefore (%s) must be below tls.certManager.duration (%s)" $options.renewBefore $options.duration) }}
{{- end }}
{{- end }}
{{- if not $options.issuerRef }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "statute.metadata" (list . "-root") | nindent 2 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "statute.metadata" (list . "-ca") | nindent 2 }}
spec:
  isCA: true
  commonName: {{ $name }}-ca
  secretName: {{ $name }}-ca
  duration: {{ $options.caDuration }}
  privateKey:
    algorithm: ECDSA
    size: 256
    {{- /* Renewing a CA does not reissue its leaves. With the same key they stay valid. */}}
    rotationPolicy: Never
  issuerRef: {group: cert-manager.io, kind: Issuer, name: {{ $name }}-root}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "statute.metadata" (list . "-ca") | nindent 2 }}
spec:
  ca:
    secretName: {{ $name }}-ca
{{- end }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "statute.metadata" (list . "") | nindent 2 }}
spec:
  secretName: {{ include "statute.secret" . }}
  dnsNames:
    - {{ $name }}.{{ .Release.Namespace }}.svc
  usages: [digital signature, server auth]
  duration: {{ $options.duration }}
  {{- with $options.renewBefore }}
  renewBefore: {{ . }}
  {{- end }}
  privateKey:
    algorithm: ECDSA
    size: 256
    rotationPolicy: Always
  issuerRef:
    {{- $options.issuerRef | default (dict "group" "cert-manager.io" "kind" "Issuer" "name" (print $name "-ca")) | toYaml | nindent 4 }}
{{- end }}
