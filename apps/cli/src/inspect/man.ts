import { API_VERSION, KIND } from '@berth/application';
import { fields, RESOURCE_ANNOTATIONS, USAGE_TEXT } from '@berth/application/crd';
import type { Report } from './report.ts';

export function man(): Report {
  const spec = fields('spec');
  const entries = spec.map(
    ({ path, type, required, description }) =>
      `  ${path}  <${type}>${required ? ' required' : ''}\n      ${description}`,
  );
  return {
    json: { apiVersion: API_VERSION, kind: KIND, usage: USAGE_TEXT, annotations: RESOURCE_ANNOTATIONS, fields: spec },
    text: `${USAGE_TEXT}\nFields:\n${entries.join('\n')}`,
  };
}
