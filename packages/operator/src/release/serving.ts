import { type ApplicationStatus, LABELS, type Release } from '@berth/application';
import type { Pod } from '@berth/kube';
import { type Binding, type ConditionFinding, isPodReady } from '@berth/plan';
import { podsOf } from './rollout.ts';
import type { Situation } from './situation.ts';

/** Ready pods that are not the current release's, as while its rollout is stuck. */
function earlierPods({ history: { current }, workloads }: Situation): Pod[] {
  if (!current || current.state.phase === 'Succeeded') return [];
  const own = podsOf(current, workloads);
  return workloads.pods.filter((pod) => isPodReady(pod) && !own.includes(pod));
}

/** The containers of the release that serves. */
export function servingContainers(situation: Situation): NonNullable<ApplicationStatus['release']>['containers'] {
  const { current, releases } = situation.history;
  const web = earlierPods(situation).filter(({ metadata }) => !metadata.labels?.[LABELS.process]);
  const runsOn = ({ content }: Release, { spec }: Pod): boolean =>
    content.template.spec.containers.every(({ name, image = '' }) =>
      // A webhook may have put a mirror before the name.
      spec?.containers.some((each) => each.name === name && each.image?.endsWith(image)),
    );
  const earlier = releases.find((each) => each !== current && web.some((pod) => runsOn(each, pod)));
  return (earlier ?? current)?.content.template.spec.containers.map(({ name, image = '' }) => ({ name, image }));
}

/** Only new pods get a changed secret, and a failed rollout makes none that works. */
export function staleSecrets(situation: Situation, bindings: Binding[] = []): ConditionFinding[] {
  const { current } = situation.history;
  const wanted = bindings.flatMap(({ annotations = {} }) => Object.entries(annotations));
  const isStale = ({ metadata: { annotations = {} } }: Pod): boolean =>
    wanted.some(([key, value]) => key in annotations && annotations[key] !== value);
  if (current?.state.phase !== 'Failed' || !earlierPods(situation).some(isStale)) return [];
  const message = `The pods that serve still have the earlier value of a secret that has changed. They are replaced only when release ${current.number} is fixed or rolled back.`;
  return [{ reason: 'StaleSecrets', message, commands: [{ name: 'rollback' }] }];
}
