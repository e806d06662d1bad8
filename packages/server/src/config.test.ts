import { expect, test } from 'vitest';
import { readConfig } from './config.ts';

const local = { BERTH_LOCAL_TOKEN: 't'.repeat(16) };
const kubernetes = { BERTH_AUTH: 'kubernetes', BERTH_SESSION_SECRET: 's'.repeat(32) };
const oidc = { ...kubernetes, BERTH_OIDC_ISSUER: 'https://id.example', BERTH_OIDC_CLIENT_ID: 'berth' };

test('empty variables, stray spaces and a final newline mean what their author meant', () => {
  const typed = {
    BERTH_LOCAL_TOKEN: `${local.BERTH_LOCAL_TOKEN}\n`,
    BERTH_PORT: '',
    BERTH_OIDC_ISSUER: '',
    BERTH_NAMESPACE: ' a, b,,a ',
  };
  expect(readConfig(typed)).toEqual(readConfig({ ...local, BERTH_NAMESPACE: 'a,b' }));
});

test('the history is a file in the data folder, whatever its name', () => {
  expect(readConfig({ ...local, BERTH_DATA_DIR: '/my data#1' }).history.url).toBe('file:///my%20data%231/history.db');
});

test.for([
  [{}, 'BERTH_LOCAL_TOKEN is needed'],
  [{ BERTH_LOCAL_TOKEN: 'hunter2' }, 'BERTH_LOCAL_TOKEN: Use at least 16 characters'],
  [{ ...local, BERTH_DATABASE_URL: 'mysql://root:hunter2@db' }, 'BERTH_DATABASE_URL: Use postgresql://'],
  [{ ...local, BERTH_HISTORY_DAYS: '30d' }, 'BERTH_HISTORY_DAYS: Use a whole number'],
  [{ ...local, BERTH_NAMESPACE: 'Team_A' }, 'BERTH_NAMESPACE'],
  [{ ...local, BERTH_PUBLIC_URL: 'berth.example' }, 'BERTH_PUBLIC_URL: Use a URL'],
  [{ ...local, BERTH_PUBLIC_URL: 'https://example.com/berth' }, 'leave out the path'],
  [{ ...local, BERTH_OIDC_ISSUER: 'https://id.example' }, 'needs BERTH_AUTH=kubernetes'],
  [{ BERTH_AUTH: 'kubernetes' }, 'BERTH_SESSION_SECRET is needed'],
  [oidc, 'BERTH_PUBLIC_URL is needed for OIDC'],
])('%j is refused by name, without its value', ([env, message]) => {
  expect(() => readConfig(env)).toThrow(message);
  expect(() => readConfig(env)).not.toThrow(/hunter2|\n/);
});
