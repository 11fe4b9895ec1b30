import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { Problem } from '../api/client.ts';
import type { Federation } from '../federation/federation.ts';
import { FederationMap } from '../federation/federation-map.tsx';
import { Trouble, Working } from '../parts/marks.tsx';
import { Panel } from '../parts/panel.tsx';
import { refusalOverlay } from './overlays.ts';
import { PlanGraphs, PlanTable } from './plan-panels.tsx';
import { RequestPanel } from './request-panel.tsx';
import { usePlanner } from './use-planner.ts';
import { Verdict } from './verdict.tsx';

interface Props {
  readonly federation: Federation;
  readonly hidden: boolean;
}

export function PlanPage({ federation, hidden }: Props): JSX.Element {
  const planner = usePlanner('request');
  const [reveal, setReveal] = useState<{ line: number }>();
  const { attempt, problem, isBusy } = planner;
  const result = attempt?.result;

  function drop(event: DragEvent): void {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    planner.open(file);
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the Open button does the same for the keyboard.
    <div class="page plan" hidden={hidden} onDragOver={(event) => event.preventDefault()} onDrop={drop}>
      <RequestPanel planner={planner} reveal={reveal} />
      <div class="column answer" aria-busy={isBusy}>
        <Trouble problem={problem} />
        {isBusy && <Working>Planning…</Working>}
        {attempt && <Verdict {...{ attempt, planner }} onLine={(line) => setReveal({ line })} />}
        {result && !(result instanceof Problem) ? (
          <>
            <PlanGraphs plan={result} federation={federation} />
            <PlanTable plan={result} federation={federation} />
          </>
        ) : (
          <RefusalMap refusal={result} federation={federation} />
        )}
      </div>
    </div>
  );
}

function RefusalMap({ refusal, federation }: { refusal?: Problem; federation: Federation }): JSX.Element {
  const overlay = useMemo(() => refusalOverlay(refusal?.reasons ?? [], federation), [refusal, federation]);
  const blamed = [...overlay.domains.keys()];
  const title = blamed.length > 0 ? 'Bottleneck' : 'Federation';
  const note = refusal ? blamed.map((id) => federation.nameOf(id)).join(', ') : 'Its route will be drawn here.';
  return (
    <Panel title={title} note={note} class="whole">
      <FederationMap label={`Map of the ${title.toLowerCase()}`} {...{ federation, overlay }} />
    </Panel>
  );
}
