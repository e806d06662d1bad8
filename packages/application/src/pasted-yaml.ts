const LOOK_ALIKES: [RegExp, string][] = [
  [/[\0\uFFFD]/, 'this is not UTF-8 text. Save the file as UTF-8.'],
  [
    /^ *(?:[\w-]+:|-)?[\u00A0\u2000-\u200B]/m,
    'there is a no-break or invisible space, as web pages have. Use plain spaces.',
  ],
  [/(?:^ *(?:- )?[\w./-]+: +|^ *- +)\[?[“‘][^\n]*[”’]\]?$/m, 'the quotes are typographic. Use straight quotes.'],
];

const MARKDOWN_FENCE = /^```\w* *$/gm;

/** YAML as a parser can read it, and the first character in it that only looks right. */
export function pastedYaml(typed: string): { text: string; problem?: string } {
  const text = typed.replaceAll(/\r\n?/g, '\n').replaceAll(MARKDOWN_FENCE, '---');
  for (const [pattern, problem] of LOOK_ALIKES) {
    const index = text.search(pattern);
    if (index >= 0) return { text, problem: `Line ${text.slice(0, index).split('\n').length}: ${problem}` };
  }
  return { text };
}
