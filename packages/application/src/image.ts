// The grammar of github.com/distribution/reference, which kubelet applies and the API server does not.
const HOST = String.raw`(?:[a-zA-Z\d.-]+|\[[a-fA-F\d:]+\])(?::\d+)?`;
const SEGMENT = String.raw`[a-z\d]+(?:(?:[._]|__|-+)[a-z\d]+)*`;
const TAG = String.raw`\w[\w.-]{0,127}`;
const DIGEST = String.raw`[a-zA-Z][\w+.-]*:[a-fA-F\d]{32,}`;
const REFERENCE = new RegExp(`^(?:${HOST}/)?${SEGMENT}(?:/${SEGMENT})*(?::${TAG})?(?:@${DIGEST})?$`);
const LONGEST = 600;

/** Why no node could pull it. */
export const whyNoImage = (text: string): string | undefined =>
  text.length <= LONGEST && REFERENCE.test(text)
    ? undefined
    : 'Use an image such as nginx:1.27: a lower-case name, then ":" and a tag';
