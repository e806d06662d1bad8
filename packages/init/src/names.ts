/** A name for a process or a volume, with room for `unique` to add a number. */
export const slug = (text: string, longest = 21): string =>
  text
    .toLowerCase()
    .replaceAll(/[^a-z0-9]+/g, '-')
    .replace(/^[^a-z]+/, '')
    .slice(0, longest)
    .replace(/-$/, '');

export function unique(name: string, taken: string[], separator = '-'): string {
  let candidate = name;
  for (let count = 2; taken.includes(candidate); count++) candidate = `${name}${separator}${count}`;
  return candidate;
}
