{{- if and (gt (int .Values.replicas) 1) (not .Values.history.databaseUrlSecret.name) }}
{{- fail "Several replicas can't share SQLite. Set history.databaseUrlSecret.name to a Secret with a PostgreSQL URL." }}
{{- end }}
{{- if and .Values.auth.oidc.issuer (not (and .Values.auth.oidc.clientId (include "berth.publicUrl" .))) }}
{{- fail "OIDC needs auth.oidc.clientId, and publicUrl or ingress.host." }}
{{- end }}
{{- $kubeconfig := .Values.cluster.kubeconfigSecret }}
{{- $ca := .Values.auth.oidc.caSecret }}
{{- $delay := int .Values.shutdownDelaySeconds }}
{{- $historyCa := .Values.history.caSecret }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "berth.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    {{- if include "berth.hasClaim" . }}
    # Only Recreate waits until the old pod has ended, and has closed the SQLite file.
    type: Recreate
    {{- else }}
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
    {{- end }}
  selector:
    matchLabels: {{- include "berth.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "berth.labels" . | nindent 8 }}
      annotations: {{- toYaml .Values.podAnnotations | nindent 8 }}
    spec:
      serviceAccountName: {{ .Release.Name }}
      automountServiceAccountToken: {{ empty $kubeconfig.name }}
      # A Service named berth would otherwise set BERTH_PORT.
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ add $delay 25 }}
      securityContext: {{- include "berth.podSecurityContext" . | nindent 8 }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "berth.selector" . | nindent 14 }}
      containers:
        - name: berth
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          env: {{- include "berth.env" . | trim | nindent 12 }}
          ports: [{name: http, containerPort: 3000}]
          lifecycle:
            preStop: {sleep: {seconds: {{ $delay }}}}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 1
            failureThreshold: 180
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 3
            timeoutSeconds: 5
          terminationMessagePolicy: FallbackToLogsOnError
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
            {{- if $kubeconfig.name }}
            - {name: cluster, mountPath: /etc/berth/cluster, readOnly: true}
            {{- end }}
            {{- if $ca.name }}
            - {name: oidc, mountPath: /etc/berth/oidc, readOnly: true}
            {{- end }}
            {{- if $historyCa.name }}
            - {name: history-ca, mountPath: /etc/berth/history, readOnly: true}
            {{- end }}
      volumes:
        - {name: tmp, emptyDir: {sizeLimit: 256Mi}}
        {{- if include "berth.hasClaim" . }}
        - {name: data, persistentVolumeClaim: {claimName: {{ .Release.Name }}-history}}
        {{- else }}
        - {name: data, emptyDir: {}}
        {{- end }}
        {{- if $kubeconfig.name }}
        - name: cluster
          secret:
            secretName: {{ quote $kubeconfig.name }}
            items: [{key: {{ quote $kubeconfig.key }}, path: kubeconfig}]
        {{- end }}
        {{- if $ca.name }}
        - name: oidc
          secret:
            secretName: {{ quote $ca.name }}
            items: [{key: {{ quote $ca.key }}, path: ca.crt}]
        {{- end }}
        {{- if $historyCa.name }}
        - name: history-ca
          secret:
            secretName: {{ quote $historyCa.name }}
            items: [{key: {{ quote $historyCa.key }}, path: ca.crt}]
        {{- end }}
      {{- range $field, $value := pick .Values "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- if $value }}
      {{ $field }}: {{- toYaml $value | nindent 8 }}
      {{- end }}
      {{- end }}
