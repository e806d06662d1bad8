import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import type { Pool } from 'pg';
import { notice } from './notice.ts';
import { MAX_ITEM_LENGTH } from './orders.ts';
import { renderPage, type Texts } from './page.ts';

export interface Answer {
  status: number;
  /** Plain text, unless the headers say otherwise. */
  body: string;
  headers?: Record<string, string>;
}

const MAX_FORM_BYTES = 4096;
const NOT_FOUND: Answer = { status: 404, body: 'There is no such page.' };

async function placeOrder(request: IncomingMessage, database: Pool): Promise<Answer> {
  if (Number(request.headers['content-length'] ?? Infinity) > MAX_FORM_BYTES)
    return { status: 413, body: `Send a form with a Content-Length of at most ${MAX_FORM_BYTES}.` };
  const item = new URLSearchParams(await text(request)).get('item')?.trim();
  if (!item || item.length > MAX_ITEM_LENGTH || /\p{Cc}/u.test(item))
    return { status: 400, body: `Name an item in one line of up to ${MAX_ITEM_LENGTH} characters.` };
  await database.query('INSERT INTO orders (item) VALUES ($1)', [item]);
  return { status: 303, body: 'Ordered.', headers: { location: '/' } };
}

export async function route(request: IncomingMessage, database: Pool, texts: Texts): Promise<Answer> {
  const method = request.method === 'HEAD' ? 'GET' : request.method;
  switch (`${method} ${request.url?.split('?')[0]}`) {
    case 'GET /healthz':
      // It doesn't ask the database, whose outage would take every pod out of the Service at once.
      return { status: 200, body: 'ok' };
    case 'GET /':
      return {
        status: 200,
        body: await renderPage(database, texts),
        headers: { 'content-type': 'text/html; charset=utf-8' },
      };
    case 'POST /orders':
      return placeOrder(request, database);
    case 'GET /notice':
    case 'PUT /notice':
      return process.env.UPLOADS ? notice(request, process.env.UPLOADS) : NOT_FOUND;
    default:
      return NOT_FOUND;
  }
}
