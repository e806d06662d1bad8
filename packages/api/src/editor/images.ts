import { type ApplicationSpec, type FieldIssue, isTree, whyNoImage } from '@berth/application';

const fieldOf = (node: unknown, key: string): unknown => (isTree(node) ? node[key] : undefined);

/** Each image with its path. A `base` is only validated at the top level, so this assumes no shape. */
function imagesOf(spec: unknown): (readonly [path: string, image: unknown])[] {
  const pod = fieldOf(fieldOf(spec, 'template'), 'spec');
  const ofContainers = ['initContainers', 'containers'].flatMap((list) =>
    [fieldOf(pod, list)]
      .flat()
      .map((container, index) => [`spec.template.spec.${list}.${index}.image`, fieldOf(container, 'image')] as const),
  );
  return [...ofContainers, ['spec.database.spec.image', fieldOf(fieldOf(fieldOf(spec, 'database'), 'spec'), 'image')]];
}

/** The images that no node could pull. One that is stored already passes: a webhook may rewrite it. */
export function imageIssues(spec: ApplicationSpec, stored?: object): FieldIssue[] {
  const known = new Set(imagesOf(stored).map(([, image]) => image));
  return imagesOf(spec).flatMap(([path, image]) => {
    const message = typeof image === 'string' && !known.has(image) && whyNoImage(image);
    return message ? { path, message } : [];
  });
}
