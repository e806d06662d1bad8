import { formatBytes, parseQuantity, type Volume, type VolumeStatus } from '@berth/application';
import type { ReactNode } from 'react';

export function Use({ used, most }: { used: number; most: number }): ReactNode {
  return (
    <span className="inline-flex items-center gap-2 tabular-nums">
      <span aria-hidden className="h-1.5 w-16 overflow-clip rounded-full bg-line">
        <span className="block h-full bg-accent" style={{ width: `${Math.min(100, (used / most) * 100)}%` }} />
      </span>
      {formatBytes(used)} of {formatBytes(most)}
    </span>
  );
}

export function VolumeUse({ volume, status }: { volume: Volume; status: VolumeStatus | undefined }): ReactNode {
  const { usedBytes, size = volume.size } = status ?? {};
  return usedBytes === undefined ? `${size}, not measured yet` : <Use used={usedBytes} most={parseQuantity(size)} />;
}
