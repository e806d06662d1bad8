import { createServer } from 'node:http';
import { parseAllowList } from '@berth/guarded-http';
import { listen } from '@berth/testing';
import { expect, onTestFinished, test } from 'vitest';
import { bodyOf, post } from './webhook.ts';

test("a user's text mentions no one and hides no link, and scripts get it as it is", () => {
  const message = '<!channel> @all [docs](https://a.example) & more';
  const sender = { namespace: 'team', name: 'shop', publicUrl: 'https://berth.example/' };
  const url = 'https://berth.example/applications/team/shop/database';
  expect(bodyOf(sender, { event: 'failover', reason: 'Failover', message, at: 0 })).toMatchObject({
    text: `team/shop has a new primary.\n&lt;!channel&gt; @\u200Ball [docs]\u200B(https://a.example) &amp; more\n${url}`,
    message,
    url,
  });
});

test('a private address needs listing, no redirect is followed, and no failure quotes the URL', async () => {
  const paths = [];
  const server = createServer(({ url }, response) => {
    paths.push(url);
    response.writeHead(url === '/moved' ? 307 : 204, { location: '/hook' }).end();
  });
  const origin = `http://127.0.0.1:${await listen(server)}`;
  onTestFinished(() => void server.close());
  const listed = parseAllowList(['127.0.0.1']);
  expect(await post(`${origin}/hook`, {}, parseAllowList([]))).toMatch(
    /^The webhook's host is a private.*--allow-sources/,
  );
  expect(await post(`${origin}/moved`, {}, listed)).toBe('The webhook answered 307 Temporary Redirect.');
  expect(await post('hooks.example/T0KEN', {}, listed)).toBe("The webhook's Secret holds no http or https URL.");
  expect(await post(`\uFEFF${origin}/hook\r\n`, {}, listed)).toBeUndefined();
  expect(await post(origin.replace('http', 'https'), {}, listed)).toBe('The webhook does not speak TLS on that port.');
  expect(paths).toEqual(['/moved', '/hook']);
});
