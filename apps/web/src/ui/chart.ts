import type { ComponentProps } from 'react';
import type { Tooltip } from 'recharts';

/** For charts whose x axis is a time. */
export const chartTooltip = {
  isAnimationActive: false,
  cursor: { fill: 'var(--subtle)', stroke: 'var(--line)' },
  contentStyle: {
    background: 'var(--raised)',
    border: '1px solid var(--line-strong)',
    borderRadius: 8,
    padding: '6px 10px',
    fontSize: 12,
  },
  itemStyle: { color: 'var(--ink)', padding: 0 },
  labelStyle: { color: 'var(--muted)' },
  labelFormatter: (at) => new Date(at as string).toLocaleString(),
} satisfies ComponentProps<typeof Tooltip>;

export const chartAxis = { tickLine: false, axisLine: false, tick: { fill: 'var(--muted)', fontSize: 11 } };

export const chartArea = {
  stroke: 'var(--accent)',
  strokeWidth: 1.5,
  fill: 'var(--accent)',
  fillOpacity: 0.12,
  isAnimationActive: false,
};
