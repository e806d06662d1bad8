import '@xyflow/react/dist/base.css';
import {
  Background,
  Handle,
  type NodeProps,
  Panel,
  Position,
  ReactFlow,
  useReactFlow,
  useViewportStore,
} from '@xyflow/react';
import clsx from 'clsx';
import { Maximize, Minus, Plus } from 'lucide-react';
import { type ReactNode, useEffect, useMemo } from 'react';
import { Button } from '@/ui/button.tsx';
import { LongName } from '@/ui/long-name.tsx';
import { StatusIcon, type Tone } from '@/ui/status.tsx';
import { arrange, type BundleNode, type ObjectNode, type Topology } from './layout.ts';

const styles: Record<ObjectNode['data']['object']['health']['state'], [Tone, string] | undefined> = {
  ready: ['good', 'Ready'],
  progressing: ['busy', 'Progressing'],
  degraded: ['warn', 'Degraded'],
  failing: ['bad', 'Failing'],
  missing: ['warn', 'Missing'],
  none: undefined,
};

function ObjectBox({ data: { object } }: NodeProps<ObjectNode>): ReactNode {
  const [tone, word] = styles[object.health.state] ?? [];
  return (
    <div
      title={[object.name, object.health.message].filter(Boolean).join(': ')}
      className={clsx(
        'pointer-events-auto flex h-full flex-col justify-center rounded-lg border bg-raised px-2.5 text-xs shadow-xs',
        tone === 'bad' ? 'border-bad' : 'border-line-strong',
        object.health.state === 'missing' && 'border-dashed',
      )}
    >
      <Handle type="target" position={Position.Left} isConnectable={false} className="invisible" />
      <p className="flex items-center gap-1 text-muted">
        <span className="mr-auto truncate">{object.kind}</span>
        {tone && <StatusIcon tone={tone} className="size-3" />} {word}
      </p>
      <p className="font-medium">
        <LongName>{object.name}</LongName>
      </p>
      <Handle type="source" position={Position.Right} isConnectable={false} className="invisible" />
    </div>
  );
}

function BundleBox({ data: { title, objects } }: NodeProps<BundleNode>): ReactNode {
  return (
    <div className="pointer-events-auto h-full rounded-lg border border-line-strong bg-canvas px-2.5 py-1.5 text-xs/5">
      <Handle type="target" position={Position.Left} isConnectable={false} className="invisible" />
      <p className="mb-0.5 font-medium">{title}</p>
      {objects.map(({ id, kind, name }) => (
        <p key={id} title={`${kind} ${name}`} className="truncate">
          <span className="text-muted">{kind}</span> {name}
        </p>
      ))}
    </div>
  );
}

const nodeTypes = { object: ObjectBox, bundle: BundleBox };
const fit = { maxZoom: 1, padding: '16px' } as const;

function Zoom({ objects }: { objects: number }): ReactNode {
  const flow = useReactFlow();
  const area = useViewportStore(({ width, height }) => width * height);
  useEffect(() => {
    if (objects > 0 && area > 0) void flow.fitView(fit);
  }, [flow, objects, area]);
  return (
    <Panel position="bottom-left" className="flex gap-1">
      <Button icon={Plus} aria-label="Zoom in" onClick={() => void flow.zoomIn()} />
      <Button icon={Minus} aria-label="Zoom out" onClick={() => void flow.zoomOut()} />
      <Button icon={Maximize} aria-label="Fit" onClick={() => void flow.fitView(fit)} />
    </Panel>
  );
}

export function Graph({ topology }: { topology: Topology }): ReactNode {
  const { nodes, edges, height } = useMemo(() => arrange(topology), [topology]);
  return (
    <div style={{ height: height + 48 }} className="max-h-300 min-h-64 max-md:max-h-96">
      <ReactFlow
        nodes={nodes}
        edges={edges}
        nodeTypes={nodeTypes}
        style={{ background: 'none' }}
        fitView
        fitViewOptions={fit}
        minZoom={0.2}
        nodesDraggable={false}
        nodesConnectable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        elementsSelectable={false}
        zoomOnScroll={false}
        preventScrolling={false}
        proOptions={{ hideAttribution: true }}
      >
        <Background color="var(--line-strong)" gap={20} />
        <Zoom objects={nodes.length} />
      </ReactFlow>
    </div>
  );
}
