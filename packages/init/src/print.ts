import { Document, isCollection, isPair, isScalar, visit } from 'yaml';

const LINE = 90;

/** Short lists and entries stand on one line, as people write them. YAML 1.1 is what kubectl reads. */
export function manifestText(manifest: object): string {
  const document = new Document(manifest, { version: '1.1' });
  visit(document, {
    Collection(_, node, path) {
      const isLeaf = node.items.every((item) => !isCollection(isPair(item) ? item.value : item));
      const isEntry = path.some(
        (each) =>
          isPair(each) && isScalar(each.key) && ['volumes', 'processes', 'ports'].includes(String(each.key.value)),
      );
      const isDeep = path.filter(isPair).length > 2 || (path.filter(isPair).length > 1 && !isEntry);
      node.flow = (isLeaf || isEntry) && isDeep && JSON.stringify(node).length < LINE;
    },
  });
  return document.toString({ flowCollectionPadding: false, lineWidth: 0, directives: false });
}

/** It reads back exactly. */
export const dotenvText = (variables: Record<string, string>): string =>
  Object.entries(variables)
    .map(([name, value]) => {
      const escaped = value.replaceAll(/["\\]/g, '\\$&').replaceAll('\r', '\\r').replaceAll('\n', '\\n');
      return `${name}=${/^[\w./:@-]*$/.test(value) ? value : `"${escaped}"`}\n`;
    })
    .join('');
