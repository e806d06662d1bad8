import { z } from 'zod';

type Schema = z.core.JSONSchema.JSONSchema;

const SCALARS: Record<string, string> = {
  string: 'str',
  number: 'float',
  integer: 'int',
  boolean: 'bool',
  null: 'None',
};

const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** A stub file with a TypedDict for each schema. A nested object is named after its parent and its key. */
export function pythonTypes(schemas: Record<string, z.ZodType>): string {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(schemas)) registry.add(schema, { id });
  const lines = ['from typing import Literal', 'from typing_extensions import NotRequired, TypedDict', ''];

  function typeOf(schema: Schema, name: string): string {
    const { $ref, anyOf = schema.oneOf, properties, required = [], additionalProperties, items, type } = schema;
    const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
    if ($ref) return $ref;
    if (anyOf) return anyOf.map((each, index) => typeOf(each, `${name}${index}`)).join(' | ');
    if (values && type !== 'boolean') return `Literal[${values.map((each) => JSON.stringify(each)).join(', ')}]`;
    if (type === 'array') return `list[${typeOf(items as Schema, name)}]`;
    if (type !== 'object')
      return (
        [type ?? []]
          .flat()
          .map((each) => SCALARS[each])
          .join(' | ') || 'object'
      );
    if (!properties) return `dict[str, ${typeOf(additionalProperties as Schema, name)}]`;
    const fields = Object.entries(properties).map(([key, value]) => {
      const field = typeOf(value as Schema, name + capitalized(key));
      return `"${key}": ${required.includes(key) ? field : `NotRequired[${field}]`}`;
    });
    lines.push(`${name} = TypedDict("${name}", {${fields.join(', ')}})`);
    return name;
  }

  for (const [name, schema] of Object.entries(z.toJSONSchema(registry, { io: 'input' }).schemas)) {
    const type = typeOf(schema, name);
    if (type !== name) lines.push(`${name} = ${type}`);
  }
  return `${lines.join('\n')}\n`;
}
