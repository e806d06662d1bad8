import { type ApplicationResource, resolveVolumeRequest, specVolumes, type VolumeRequest } from '@berth/application';
import { actionCommand } from './action.ts';

export const isRestoringVolume = ({ status }: ApplicationResource, volume: string): boolean =>
  ['Checking', 'Restoring', 'Reverting'].includes(status?.volumes?.[volume]?.restore?.phase ?? '');

export const restoreVolume = actionCommand('restoreVolume', {
  needs: 'Give VOLUME@SNAPSHOT',
  whyNot(live, subject) {
    const { metadata, spec, status } = live;
    const volumes = specVolumes(metadata, spec);
    if (subject === undefined)
      return !volumes.some(({ archive }) => archive) && `${metadata.name} has no volume with an archive.`;
    const asked = resolveVolumeRequest(volumes, (name) => status?.volumes?.[name]?.snapshots, subject);
    if (typeof asked === 'string') return asked;
    return (
      isRestoringVolume(live, asked.volume) &&
      `The volume ${asked.volume} is being restored. Wait until that has ended.`
    );
  },
});

/** What to know before asking. */
export function volumeRestoreConsequences(
  { metadata, spec }: ApplicationResource,
  { volume, path }: VolumeRequest,
): string[] {
  const isShared = specVolumes(metadata, spec).some(({ name, writers }) => name === volume && writers === 'many');
  return [
    `All that ${path ?? 'the volume'} has got since that snapshot is replaced or removed. It is saved first, so this can be undone.`,
    path && isShared
      ? 'The app keeps running.'
      : 'The pods that have the volume are stopped while its files are replaced.',
  ];
}
