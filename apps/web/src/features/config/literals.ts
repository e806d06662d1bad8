/** What a pod gets of a template's literal. Undefined if it refers to another variable, which only a literal can. */
export const movable = (value: string): string | undefined =>
  value.replaceAll('$$', '').includes('$(') ? undefined : value.replaceAll('$$', () => '$');
