{{- if and .Values.hostNetwork (eq (int .Values.ports.webhook) 10250) }}
{{- fail "with hostNetwork, port 10250 belongs to the kubelet; set ports.webhook to a port that is free on the nodes" }}
{{- end }}
{{- $name := include "statute.name" . -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "statute.metadata" (list . "") | nindent 2 }}
spec:
  replicas: {{ .Values.replicaCount }}
  strategy:
    rollingUpdate:
      {{- /* On the host's network, a surge pod needs a node with free ports. */}}
      maxSurge: {{ ternary 0 1 .Values.hostNetwork }}
      maxUnavailable: {{ ternary 1 0 .Values.hostNetwork }}
  selector:
    matchLabels:
      {{- include "statute.selector" . | nindent 6 }}
      app.kubernetes.io/component: webhook
  template:
    metadata:
      {{- include "statute.podMetadata" (list . "webhook") | nindent 6 }}
    spec:
      {{- include "statute.pod" . | trim | nindent 6 }}
      serviceAccountName: {{ include "statute.serviceAccount" . | quote }}
      terminationGracePeriodSeconds: {{ add .Values.shutdownDelaySeconds 25 }}
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      {{- with .Values.affinity }}
      affinity:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      topologySpreadConstraints:
        {{- with .Values.topologySpreadConstraints }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              {{- include "statute.selector" $ | nindent 14 }}
              app.kubernetes.io/component: webhook
        {{- end }}
        {{- end }}
      containers:
        - name: statute
          {{- include "statute.container" (list . .Values.resources) | nindent 10 }}
          args:
            - serve
            - --config=/etc/statute/config/config.yaml
            - --cert-dir=/etc/statute/tls
            - --namespace={{ .Release.Namespace }}
            - --registration-name={{ $name }}
            - --registration-mode={{ .Values.registration.mode }}
            - --service-port={{ .Values.service.port }}
            - --exclude-namespaces={{ include "statute.excluded" . }}
            - --fail-open={{ .Values.registration.failOpen }}
            - --leader-elect
            - --webhook-bind-address=:{{ .Values.ports.webhook }}
            - --health-probe-bind-address=:{{ .Values.ports.health }}
            - --metrics-bind-address=:{{ .Values.ports.metrics }}
            - --shutdown-delay={{ .Values.shutdownDelaySeconds }}s
            - --log-level={{ .Values.logLevel }}
            {{- if .Values.tls.clientCA }}
            - --client-ca-file=/etc/statute/config/client-ca.crt
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          ports:
            {{- range $port := list "webhook" "health" "metrics" }}
            - name: {{ $port }}
              containerPort: {{ get $.Values.ports $port }}
            {{- end }}
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 2
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 10
            timeoutSeconds: 5
          volumeMounts:
            - {name: config, mountPath: /etc/statute/config, readOnly: true}
            - {name: tls, mountPath: /etc/statute/tls, readOnly: true}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: config
          configMap:
            name: {{ $name | quote }}
        - name: tls
          secret:
            secretName: {{ include "statute.secret" . | quote }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
