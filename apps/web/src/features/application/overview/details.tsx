import { names } from '@berth/application';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { applicationPath } from '@/client/routes.ts';
import { Card, DescriptionItem, DescriptionList } from '@/ui/card.tsx';
import { withLocalTimes } from '@/ui/format.ts';
import { Ago } from '@/ui/time.tsx';
import { useCurrentApplication } from '../context.ts';

export function Details(): ReactNode {
  const { ref, app, resource } = useCurrentApplication();
  const { containers } = app.template.spec;
  const { ingress, release } = app.status;
  const declared = containers.flatMap((container) => container.ports ?? []).map(({ containerPort }) => containerPort);
  const ports = app.service.enable ? (app.service.ports?.map(({ port }) => port) ?? declared) : [];
  const lines = (texts: string[]): ReactNode =>
    [...new Set(texts)].map((text) => (
      <code key={text} className="block text-xs/5">
        {text}
      </code>
    ));
  return (
    <Card title="Details">
      <DescriptionList>
        {resource.spec.displayName && <DescriptionItem label="Name">{app.name}</DescriptionItem>}
        <DescriptionItem label={containers.length > 1 ? 'Images' : 'Image'}>
          {lines((release?.containers ?? containers).map(({ image }) => image ?? ''))}
        </DescriptionItem>
        {release?.latest && (
          <DescriptionItem label="Release">
            <Link href={applicationPath(ref, 'releases')} className="link">
              Release {release.latest}
            </Link>
            {release.watchUntil && release.current === release.latest && (
              <span className="text-muted"> {withLocalTimes(`is watched until ${release.watchUntil}`)}</span>
            )}
            {release.current !== release.latest && (
              <span className="text-muted">
                {' '}
                is not out{release.current && `: the pods run release ${release.current}`}
              </span>
            )}
          </DescriptionItem>
        )}
        {app.status.url && (
          <DescriptionItem label="URL">
            <a href={app.status.url} target="_blank" rel="noreferrer" className="link">
              {app.status.url}
            </a>
            {ingress?.message && <p className="text-xs/5 text-warn">{ingress.message}</p>}
            {ingress?.address && <p className="text-xs/5 text-muted">Served at {ingress.address}</p>}
          </DescriptionItem>
        )}
        {ports.length > 0 && (
          <DescriptionItem label="Service">
            {lines(ports.map((port) => `${names(app.name).service}:${port}`))}
          </DescriptionItem>
        )}
        <DescriptionItem label="Created">
          <Ago of={resource.metadata.creationTimestamp} />{' '}
          <span className="text-muted">· generation {app.generation}</span>
        </DescriptionItem>
      </DescriptionList>
    </Card>
  );
}
