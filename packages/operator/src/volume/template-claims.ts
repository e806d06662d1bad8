import { type Application, names, processPod, type ReleaseContent, WEB } from '@berth/application';
import { type KubeClient, keyOf, kinds } from '@berth/kube';
import type { Claim, PartReader } from '@berth/plan';
import { writtenClaims } from '../workload/storage.ts';

const contentsOf = ({ history: { current, releases } }: PartReader): ReleaseContent[] => [
  (current ?? releases[0]).content,
  releases[0].content,
];

/** The claims that the template names itself, and that only one node can mount. */
export function templateClaims(app: Application, read: PartReader, isOnOneNode: (claim: string) => boolean): Claim[] {
  const [running, newest] = contentsOf(read);
  const named = new Set([running, newest].flatMap((content) => (content ? writtenClaims(content.template.spec) : [])));
  const isScaled = app.replicas > 1 || read.autoscaler(names(app.name).deployment) || read.scaledBy();
  return [...named].filter(isOnOneNode).map((name) => {
    const { template, processes = {} } =
      (running && writtenClaims(running.template.spec).includes(name) ? running : newest) ?? app;
    const others = writtenClaims(processPod(template.spec, {})).includes(name) ? Object.keys(processes) : [];
    const isRunning = running && writtenClaims(running.template.spec).includes(name);
    const isShared = app.strategy ?? (isScaled || others.length > 0);
    return {
      name,
      processes: isRunning ? [WEB, ...others] : [],
      writers: isShared ? 'many' : 'one',
      isOnOneNode: true,
    };
  });
}

/** Berth watches only its own claims. An access mode never changes, so each is read once. */
export class AccessModes {
  /** By the Application's key, and then by the claim. */
  readonly #known = new Map<string, Map<string, string[] | undefined>>();
  readonly #client: KubeClient;

  constructor(client: KubeClient) {
    this.#client = client;
  }

  /** A claim that doesn't exist yet counts as the usual kind. */
  async read(app: Application, read: PartReader): Promise<(claim: string) => boolean> {
    const [before, modes] = [this.#known.get(keyOf(app)), new Map<string, string[] | undefined>()];
    for (const name of new Set(contentsOf(read).flatMap(({ template }) => writtenClaims(template.spec))))
      modes.set(name, before?.get(name) ?? (await this.#client.get(kinds.claim, { ...app, name }))?.spec?.accessModes);
    if (modes.size > 0) this.#known.set(keyOf(app), modes);
    else this.forget(keyOf(app));
    return (claim) => !modes.get(claim)?.includes('ReadWriteMany');
  }

  forget(key: string): void {
    this.#known.delete(key);
  }
}
