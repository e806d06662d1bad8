import { DotenvError, MOST_VARIABLES, readPastedDotenv, whyNoVariable } from '@berth/application';
import { badInput, type File } from './files.ts';
import { Interpolation, type Values } from './interpolation.ts';

/** With `known`, the file is Compose's, which expands references to those variables and to earlier lines. */
export function readEnvFile(file: File, notes: string[], known?: Values): Values {
  const [values, lines, scope] = [new Map<string, string>(), new Map<string, number>(), new Map(known)];
  try {
    for (const { key, line, value: written, hasReference } of readPastedDotenv(file.text)) {
      const [place, interpolation] = [`${file.name}:${line}`, new Interpolation(scope)];
      const expanded = hasReference ? interpolation.expand(written) : written;
      // A reference to nothing, or a $$, is more likely a password with a $ in it.
      const isExpanded = known && interpolation.unset.size === 0 && !written.includes('$$');
      const value = isExpanded ? expanded : written;
      const why = whyNoVariable(key, value);
      if (why) throw badInput(place, why);
      if (hasReference && !isExpanded) notes.push(`${place}: ${key} keeps its $ as written. Nothing is expanded.`);
      if (values.has(key) && values.get(key) !== value)
        throw badInput(place, `Line ${lines.get(key)} gives ${key} another value. Remove one.`);
      if (values.set(key, value).size > MOST_VARIABLES)
        throw badInput(place, `An Application has at most ${MOST_VARIABLES} variables.`);
      lines.set(key, line);
      scope.set(key, value);
    }
  } catch (error) {
    throw error instanceof DotenvError ? badInput(file.name, `This is no .env, at ${error.message}.`) : error;
  }
  return values;
}
