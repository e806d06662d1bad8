import { stringify } from 'yaml';

/** Fields whose text is the user's own, and may happen to be JSON. */
const OWN_TEXT = /(\.value|\.displayName|([aA]nnotations|\.data|\.stringData|\.parameters)[.[].*)$/;
const TOKEN = /"(?:[^"\\]|\\.)*("|$)|[[\]{},]/g;

/** JSON that was cut short, up to its last whole value. */
function closed(json: string): string {
  const closers: string[] = [];
  let whole = '';
  for (const { 0: token, index } of json.matchAll(TOKEN)) {
    if (token === ',') whole = json.slice(0, index) + closers.toReversed().join('');
    else if (token === '{' || token === '[') closers.push(token === '{' ? '}' : ']');
    else if (token === '}' || token === ']') closers.pop();
  }
  return whole;
}

/** A changed field's value as in a manifest. A diff gives an object or a list as one line of JSON. */
export function showValue(path: string, text: string): string {
  if (!/^[[{]/.test(text) || OWN_TEXT.test(path)) return text;
  const isCut = text.endsWith('…');
  try {
    const json = isCut ? closed(text.slice(0, -1)) : text;
    const value: unknown = JSON.parse(json);
    return JSON.stringify(value) === json ? stringify(value, { lineWidth: 0 }).trimEnd() + (isCut ? '\n…' : '') : text;
  } catch {
    return text;
  }
}
