import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createAccount, eventually, freePort } from '@berth/testing';
import { expect, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { test } from '../../test/external-secret.ts';
import { recipe } from '../../test/recipes.ts';
import { serveThrough } from '../../test/serve-through.ts';

/** A real Vault in memory, with KV v2 at secret/. */
async function startVault() {
  const origin = `http://127.0.0.1:${await freePort()}`;
  const flags = [
    '-dev',
    '-dev-no-store-token',
    '-dev-root-token-id=root',
    `-dev-listen-address=${new URL(origin).host}`,
  ];
  const child = spawn('vault', ['server', ...flags], {
    env: { PATH: process.env.PATH },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  let output = '';
  child.stdout.on('data', (chunk) => (output += chunk));
  await once(child, 'spawn');
  onTestFinished(() => void child.kill());
  const unsealKey = await eventually(() => /Unseal Key: (\S+)/.exec(output)?.[1] ?? false);
  async function call(path, body, method = 'POST') {
    const response = await fetch(`${origin}/v1/${path}`, {
      method,
      headers: { 'x-vault-token': 'root' },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.status === 204 ? undefined : response.json();
  }
  return { origin, unsealKey, call };
}

test("Berth logs in to Vault as the Application's ServiceAccount, through revoked leases and a seal", async ({
  cluster,
  ns,
  shop,
  operator,
}) => {
  const vault = await startVault();
  const reviewer = await createAccount(ns);
  const metadata = { name: ns.name };
  const subjects = [{ kind: 'ServiceAccount', name: reviewer.name, namespace: ns.name }];
  const roleRef = { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'system:auth-delegator' };
  await ns.create({
    apiVersion: 'rbac.authorization.k8s.io/v1',
    kind: 'ClusterRoleBinding',
    metadata,
    roleRef,
    subjects,
  });
  onTestFinished(() => ns.delete('clusterrolebinding', ns.name));
  const { server, 'certificate-authority-data': ca } = parse(readFileSync(cluster.kubeconfig, 'utf8')).clusters[0]
    .cluster;
  await vault.call('sys/auth/kubernetes', { type: 'kubernetes' });
  await vault.call('auth/kubernetes/config', {
    kubernetes_host: server,
    kubernetes_ca_cert: atob(ca),
    token_reviewer_jwt: reviewer.token,
  });
  await vault.call('sys/policies/acl/shop', { policy: 'path "secret/data/shop" { capabilities = ["read"] }' });
  const role = {
    bound_service_account_names: 'shop',
    bound_service_account_namespaces: ns.name,
    audience: 'vault',
    token_policies: 'shop',
  };
  await vault.call('auth/kubernetes/role/shop', role);
  const write = (PIN) => eventually(() => vault.call('secret/data/shop', { data: { PIN } }));
  await write('hunter2');

  const front = await serveThrough(vault.origin);
  await shop.create(recipe('Vault', front.origin));
  expect((await shop.failing('FetchFailed')).message).toContain('for the ServiceAccount default');
  await ns.create({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'shop' } });
  await shop.edit({ template: { spec: { serviceAccountName: 'shop' } } });
  await shop.ready();
  expect(await shop.values()).toEqual({ PIN: 'hunter2' });
  expect((await vault.call('auth/token/accessors', undefined, 'LIST')).data.keys).toHaveLength(1);
  const { jwt } = JSON.parse(front.bodies.findLast((body) => body.includes('jwt')));
  const review = await ns.api.request('POST', '/apis/authentication.k8s.io/v1/tokenreviews', { spec: { token: jwt } });
  expect(review.status.error).toContain('audiences');

  // Its lease is revoked between the login and the read.
  front.before = (path) => path.includes('/secret/') && vault.call('sys/leases/revoke-prefix/auth/kubernetes', {});
  await write('hunter3');
  await shop.refresh();
  await shop.failing('FetchFailed');
  front.before = undefined;
  await shop.ready();
  expect(await shop.values()).toEqual({ PIN: 'hunter3' });

  await vault.call('sys/seal', {});
  await shop.refresh();
  expect((await shop.failing('FetchFailed')).message).toMatch(/Vault is sealed.*The last good value stays/);
  await vault.call('sys/unseal', { key: vault.unsealKey });
  await shop.ready();
  expect(await shop.rollouts()).toBe(2);

  // Without a reviewer's token, Vault shows the API server the one that logs in.
  await vault.call('auth/kubernetes/config', { kubernetes_host: server, kubernetes_ca_cert: atob(ca) });
  await shop.refresh();
  expect((await shop.failing('FetchFailed')).message).toMatch(
    /403.*needs a token_reviewer_jwt, or else.*vault\.audience/,
  );
  const [audience] = JSON.parse(Buffer.from(reviewer.token.split('.')[1], 'base64url').toString()).aud;
  await ns.patch('clusterrolebinding', ns.name, { subjects: [{ ...subjects[0], name: 'shop' }] });
  await vault.call('auth/kubernetes/role/shop', { ...role, audience });
  await write('hunter4');
  await shop.edit({ externalsecret: { vault: { audience } } });
  await shop.ready();
  expect(await shop.values()).toEqual({ PIN: 'hunter4' });
  expect(operator.said + JSON.stringify(await ns.get('application', 'shop'))).not.toMatch(/hunter|eyJ|hvs\./);
});
