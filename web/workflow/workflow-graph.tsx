import type { JSX } from 'preact';
import { Canvas } from '../graph/canvas.tsx';
import { LEGIBLE_ZOOM } from '../graph/framing.ts';
import { CARD_HEIGHT, type WorkflowDrawing } from './drawing.ts';
import { workflowStyle } from './workflow-style.ts';

const KINDS = { planned: 'picks these tags', circuit: 'takes them', machine: 'node' };
const STATES = { quiet: 'down', busy: 'changing', good: 'up', bad: 'broken' };

interface Props {
  readonly drawing: WorkflowDrawing;
  readonly showsProgress: boolean;
}

export function WorkflowGraph({ drawing: { sketch, elements, cardWidth }, showsProgress }: Props): JSX.Element {
  const margin = { x: cardWidth / 2 + 14, y: CARD_HEIGHT / 2 + 14 };
  return (
    <Canvas
      label="Graph of the workflow"
      style={workflowStyle}
      focus={[]}
      spread={1.35}
      leastZoom={LEGIBLE_ZOOM}
      {...{ sketch, elements, margin }}
    >
      {Object.entries(showsProgress ? STATES : KINDS).map(([kind, meaning]) => (
        <span key={kind}>
          <span class={`swatch ${kind}`} />
          {meaning}
        </span>
      ))}
    </Canvas>
  );
}
