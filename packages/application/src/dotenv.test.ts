import { expect, test } from 'vitest';
import { readDotenv, readPastedDotenv } from './dotenv.ts';

const values = (all) => [...all].map(({ value }) => value);

test.for([
  ["A='p$ss #1'", 'p$ss #1'],
  ['A="it\'s \\$5\\! \\`a\\` \\"b\\" \\\\n"', 'it\'s $5! `a` "b" \\n'],
  ['A="-----BEGIN\\nkey\\!\\n"', '-----BEGIN\nkey!\n'],
  ['A="no Heroku\\!"', 'no Heroku\\!'],
  ["A='Let\\'s go' # why", "Let's go"],
  ["A='it'\\''s'", "it's"],
  ["A='C:\\dir\\' # Bob's'", 'C:\\dir\\'],
  ["A='\\\\server\\share'", '\\\\server\\share'],
  ['A=`a\\\\b "c"`', 'a\\\\b "c"'],
  ['\uFEFFexport A="a\r\nb"\r\n', 'a\nb'],
])('a pasted %j is read as its writer meant it', ([text, value]) => {
  expect(values(readPastedDotenv(text))).toEqual([value]);
});

test.for([
  ['A=1\nB=\'{"hunter2":"a\\\\nb"}\'', /line 2, .*backticks/],
  ['A="hunter2\nB="b"', /line 2, .*opens in line 1/],
  ['A=-----BEGIN\nhunter2\n-----END', /line 2, .*KEY=value/],
])('what is ambiguous in %j is refused by its line', ([text, message]) => {
  expect(() => values(readPastedDotenv(text))).toThrow(message);
  expect(() => values(readPastedDotenv(text))).not.toThrow('hunter2');
});

test("an external secret's document keeps its backslashes", () => {
  expect(values(readDotenv("A=\"it's \\$5\\!\"\nB='a\\\\b'"))).toEqual(["it's \\$5\\!", 'a\\\\b']);
});

test('a reference is marked only where a shell would expand it', () => {
  const all = [...readPastedDotenv('A=$B\nC="$B"\nD=\'$B\'\nE="\\$B"\nF=5$')];
  expect(all.map(({ hasReference }) => hasReference)).toEqual([true, true, false, false, false]);
});
