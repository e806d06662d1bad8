import { resources, variable } from './container.ts';
import { integer, offByDefault, text, words } from './inputs.ts';
import { at, descend, type Lens, list, shape } from './lens.ts';

export const release = shape({
  command: at('command', words),
  timeout: at('timeout', text),
  watch: at('watch', text),
  rollback: at('rollback', offByDefault),
});

export const process = shape({
  command: at('command', words),
  args: at('args', words),
  replicas: at('replicas', integer),
  schedule: at('schedule', text),
  timeZone: at('timeZone', text),
  env: at('env', list(variable)),
  resources: at('resources', resources),
});

/** `kind` is `tcp`, `http`, or empty for none. */
export const healthCheck: Lens<{ kind: string; path: string }> = {
  read: (node) => (typeof node === 'string' ? { kind: 'http', path: node } : { kind: node ? 'tcp' : '', path: '' }),
  write(node, { kind, path }, trace) {
    if (kind !== 'http') return kind === healthCheck.read(node).kind ? node : kind === 'tcp' || undefined;
    return text.write(typeof node === 'string' ? node : undefined, path, descend(trace, [], ['path'])) ?? '/';
  },
};
