{{- define "secret-server.selector" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "secret-server.labels" -}}
{{ include "secret-server.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "secret-server.documentsSecret" }}{{ .Values.documentsSecret | default (print .Release.Name "-documents") }}{{ end }}
{{- define "secret-server.tokensSecret" }}{{ .Values.tokensSecret | default (print .Release.Name "-tokens") }}{{ end }}
{{- define "secret-server.tlsSecret" }}{{ .Values.tls.existingSecret | default (print .Release.Name "-tls") }}{{ end }}

{{/* OpenShift assigns ids from the namespace's range and refuses others, so the default ones are left out there. */}}
{{- define "secret-server.podSecurityContext" }}
{{- $context := .Values.podSecurityContext | default dict }}
{{- if and (.Capabilities.APIVersions.Has "security.openshift.io/v1") (not .Values.keepIdsOnOpenShift) }}
{{- range list "runAsUser" "runAsGroup" "fsGroup" }}
{{- if eq (int (get $context .)) 1000 }}{{ $context = omit $context . }}{{ end }}
{{- end }}
{{- end }}
{{- toYaml $context }}
{{- end }}
