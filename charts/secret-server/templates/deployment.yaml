{{- $delay := int .Values.shutdownDelaySeconds }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "secret-server.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- include "secret-server.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "secret-server.labels" . | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ add $delay 25 }}
      securityContext: {{- include "secret-server.podSecurityContext" . | nindent 8 }}
      containers:
        - name: server
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          ports: [{name: https, containerPort: 8080}]
          lifecycle:
            preStop: {sleep: {seconds: {{ $delay }}}}
          startupProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            periodSeconds: 1
            failureThreshold: 120
          livenessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: https, scheme: HTTPS}
            periodSeconds: 5
            timeoutSeconds: 5
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: documents, mountPath: /documents, readOnly: true}
            - {name: tokens, mountPath: /tokens, readOnly: true}
            - {name: tls, mountPath: /tls, readOnly: true}
      volumes:
        {{- range list "documents" "tokens" "tls" }}
        - name: {{ . }}
          secret: {secretName: {{ include (print "secret-server." . "Secret") $ | quote }}}
        {{- end }}
      {{- range $field, $value := pick .Values "imagePullSecrets" "nodeSelector" "tolerations" "affinity" }}
      {{- if $value }}
      {{ $field }}: {{- toYaml $value | nindent 8 }}
      {{- end }}
      {{- end }}
