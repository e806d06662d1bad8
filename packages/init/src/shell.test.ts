import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { commandOf } from './shell.ts';

test.for([
  ['RAILS_ENV="a b" rake "a;b"', 'RAILS_ENV="a b" exec rake "a;b"'],
  ['node app.js --name "$DYNO" 2>&1', 'exec node app.js --name "$DYNO" 2>&1'],
  ['migrate && serve --id $(a; b)', 'migrate && exec serve --id $$(a; b)'],
  ['cd api; serve # a; b', 'cd api; exec serve # a; b'],
  ['cd api && exec serve', 'cd api && exec serve'],
])('in %s the last program gets the signals', ([line, script]) => {
  expect(commandOf(line)).toEqual({ command: ['sh', '-c', script], getsSignals: true });
});

test.for(['a | b', 'a & b', 'while true; do a; done', 'a && (b; c)'])('%s is left as it is', (line) => {
  expect(commandOf(line)).toEqual({ command: ['sh', '-c', line], getsSignals: false });
});

test('what only bash knows gets bash', () => {
  expect(commandOf('source env.sh && serve').command).toEqual(['bash', '-c', 'source env.sh && exec serve']);
});

test.for([
  'echo 0.0.0.0:$PORT',
  'echo "a  b" \'$PORT\' $((PORT + 1))',
  'A=1 B="$(echo ")")" printenv A B',
  'false || echo a\\;b; echo `echo c`',
])('%s prints what a shell would', (line) => {
  const run = ([program, ...args]) => execFileSync(program, args, { env: { ...process.env, PORT: '80' } }).toString();
  const asKubelet = (word) => word.replaceAll(/\$\$|\$\(PORT\)/g, (found) => (found === '$$' ? '$' : '80'));
  expect(run(commandOf(line).command.map(asKubelet))).toBe(run(['sh', '-c', line]));
});
