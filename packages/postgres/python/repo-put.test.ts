import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer as createPlainServer } from 'node:http';
import { createServer } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { selfSignedCertificate } from '@berth/testing';
import { expect, onTestFinished, test } from 'vitest';

const keys = (id) => JSON.stringify({ AccessKeyId: id, SecretAccessKey: 'secret', Token: `token of ${id}` });
const FROM_STS =
  '<AccessKeyId>role</AccessKeyId><SecretAccessKey>s</SecretAccessKey><SessionToken>token of role</SessionToken>';

function issue({ url, method, headers }) {
  if (url.endsWith('&WebIdentityToken=own-token')) return FROM_STS;
  if (url === '/pod' && headers.authorization === 'own-token') return keys('pod');
  if (url === '/api/token' && method === 'PUT') return 'session';
  if (headers['x-aws-ec2-metadata-token'] !== 'session') return undefined;
  return url.endsWith('/nodes') ? keys('node') : 'nodes';
}

/** Writes to an S3 on loopback, which first answers with `statuses`. The archive's tests check the signature. */
async function put(keyType, { statuses = [], token = 'own-token', isTrusted = true } = {}) {
  const written = [];
  async function answer(request, response) {
    const body = await text(request);
    if (!request.url.startsWith('/bucket/')) return response.writeHead(issue(request) ? 200 : 403).end(issue(request));
    const { authorization, 'x-amz-security-token': session } = request.headers;
    written.push([request.url, body, /Credential=(\w+)/.exec(authorization)[1], session]);
    response.writeHead(statuses.shift() ?? 200).end('<Code>NoSuchBucket</Code>');
  }
  const tls = await selfSignedCertificate('127.0.0.1');
  const listener = (request, response) => void answer(request, response);
  const servers = [createServer(tls, listener), createPlainServer(listener)].map((each) => each.listen(0, '127.0.0.1'));
  await Promise.all(servers.map((each) => once(each, 'listening')));
  const [port, plainPort] = servers.map((each) => each.address().port);
  const folder = mkdtempSync(join(tmpdir(), 'berth-put-'));
  onTestFinished(() => {
    for (const each of servers) each.close();
    rmSync(folder, { recursive: true });
  });
  for (const [name, content] of Object.entries({ ca: tls.cert, token })) writeFileSync(join(folder, name), content);
  const options = {
    PATH: '/a b/first',
    S3_BUCKET: 'bucket',
    S3_ENDPOINT: '127.0.0.1',
    S3_URI_STYLE: 'path',
    S3_KEY_TYPE: keyType,
    S3_KEY: 'own',
    S3_STS_HOST: `127.0.0.1:${port}`,
    STORAGE_PORT: port,
    STORAGE_CA_FILE: isTrusted ? join(folder, 'ca') : '',
  };
  const env = {
    ...Object.fromEntries(Object.entries(options).map(([name, value]) => [`PGBACKREST_REPO1_${name}`, String(value)])),
    PATH: process.env.PATH,
    AWS_ROLE_ARN: 'role',
    AWS_WEB_IDENTITY_TOKEN_FILE: join(folder, 'token'),
    AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE: join(folder, 'token'),
    AWS_CONTAINER_CREDENTIALS_FULL_URI: `http://127.0.0.1:${plainPort}/pod`,
  };
  const script = `import repo_put; repo_put.METADATA = "http://127.0.0.1:${plainPort}"; repo_put.main()`;
  const cwd = join(import.meta.dirname, 'archive');
  const running = promisify(execFile)('python3', ['-B', '-c', script, 'berth.json'], { cwd, env });
  running.child.stdin.end('{}');
  const { stderr } = await running.catch((error) => error);
  return { written, stderr };
}

test.for([
  ['shared', 'own', undefined],
  ['web-id', 'role', 'token of role'],
  ['pod-id', 'pod', 'token of pod'],
  ['auto', 'node', 'token of node'],
])('a file is written with the key type %s', async ([keyType, ...login]) => {
  expect(await put(keyType)).toEqual({ written: [['/bucket/a%20b/first/berth.json', '{}', ...login]], stderr: '' });
});

test('a busy store is asked again, and one that refuses is not', async () => {
  expect(await put('shared', { statuses: [503, 429] })).toMatchObject({ written: { length: 3 }, stderr: '' });
  const { written, stderr } = await put('shared', { statuses: [404] });
  expect([written.length, stderr]).toEqual([1, expect.stringContaining('failed with 404 NoSuchBucket')]);
});

test('nothing goes to an untrusted server, and a refused token is not quoted', async () => {
  expect(await put('shared', { isTrusted: false })).toEqual({
    written: [],
    stderr: expect.stringContaining('unable to verify certificate'),
  });
  const { stderr } = await put('web-id', { token: 'other-token' });
  expect(stderr).toContain('failed with 403');
  expect(stderr).not.toContain('other-token');
});
