{{- $monitoring := .Values.monitoring }}
{{- if and (or $monitoring.alerts.enabled $monitoring.grafana.enabled) (not $monitoring.applications) }}
{{- fail "The alerts and the Grafana dashboard need monitoring.applications=true." }}
{{- end }}
{{- if $monitoring.alerts.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "berth.labels" . | fromYaml | merge (deepCopy ($monitoring.alerts.labels | default dict)) | toYaml | nindent 4 }}
spec: {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if $monitoring.grafana.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-grafana
  labels: {{- include "berth.labels" . | fromYaml | merge (deepCopy ($monitoring.grafana.labels | default dict)) | toYaml | nindent 4 }}
data:
  berth.json: {{ .Files.Get "files/grafana.json" | quote }}
{{- end }}
