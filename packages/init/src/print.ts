import { Document, isCollection, isPair, isScalar, visit } from 'yaml';

const LINE = 90;
/** No registry can have this name, so nobody else's image is ever pulled for it. */
export const UNKNOWN_REGISTRY = 'your-registry.invalid';

/** Short lists and entries stand on one line, as people write them. YAML 1.1 is what kubectl reads. */
export function manifestText(manifest: object): string {
  const document = new Document(manifest, { version: '1.1' });
  visit(document, {
    Scalar(_, node) {
      if (String(node.value).startsWith(`${UNKNOWN_REGISTRY}/`)) node.comment = ' No image is known. Put yours here.';
    },
    Collection(_, node, path) {
      const isLeaf = node.items.every((item) => !isCollection(isPair(item) ? item.value : item));
      const isEntry = path.some(
        (each) =>
          isPair(each) && isScalar(each.key) && ['volumes', 'processes', 'ports'].includes(String(each.key.value)),
      );
      const isDeep = path.filter(isPair).length > 2 || (path.filter(isPair).length > 1 && !isEntry);
      node.flow =
        (isLeaf || isEntry) &&
        isDeep &&
        JSON.stringify(node).length < LINE &&
        !JSON.stringify(node).includes(UNKNOWN_REGISTRY);
    },
  });
  return document.toString({ flowCollectionPadding: false, lineWidth: 0, directives: false });
}

/** It reads back exactly. */
export const dotenvText = (variables: Record<string, string>): string =>
  Object.entries(variables)
    .map(([name, value]) => {
      const escaped = value.replaceAll(/["\\]/g, '\\$&').replaceAll('\r', '\\r').replaceAll('\n', '\\n');
      if (/^[\w./:@-]*$/.test(value)) return `${name}=${value}\n`;
      // No reader expands a $ in single quotes.
      return /['\\\r\n]/.test(value) ? `${name}="${escaped}"\n` : `${name}='${value}'\n`;
    })
    .join('');
