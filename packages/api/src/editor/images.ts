import { type ApplicationSpec, type FieldIssue, isTree } from '@berth/application';

// The grammar of github.com/distribution/reference, which kubelet applies and the API server does not.
const HOST = String.raw`(?:[a-zA-Z\d.-]+|\[[a-fA-F\d:]+\])(?::\d+)?`;
const SEGMENT = String.raw`[a-z\d]+(?:(?:[._]|__|-+)[a-z\d]+)*`;
const TAG = String.raw`\w[\w.-]{0,127}`;
const DIGEST = String.raw`[a-zA-Z][\w+.-]*:[a-fA-F\d]{32,}`;
const REFERENCE = new RegExp(`^(?:${HOST}/)?${SEGMENT}(?:/${SEGMENT})*(?::${TAG})?(?:@${DIGEST})?$`);
const LONGEST = 600;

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
  return imagesOf(spec)
    .filter(
      ([, image]) =>
        typeof image === 'string' && !known.has(image) && (image.length > LONGEST || !REFERENCE.test(image)),
    )
    .map(([path]) => ({ path, message: 'Use an image such as nginx:1.27: a lower-case name, then ":" and a tag' }));
}
