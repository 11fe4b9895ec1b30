import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { Problem } from '../api/client.ts';
import { TYPING_PAUSE_MS } from '../api/use-preview.ts';
import { type Federation, isEdgePort } from '../federation/federation.ts';
import { FederationMap } from '../federation/federation-map.tsx';
import { Editor } from '../parts/editor.tsx';
import { Empty, Trouble, Working } from '../parts/marks.tsx';
import { Panel } from '../parts/panel.tsx';
import { planOverlay, refusalOverlay } from '../plan/overlays.ts';
import { PlanTable } from '../plan/plan-panels.tsx';
import { usePlanner } from '../plan/use-planner.ts';
import { Verdict } from '../plan/verdict.tsx';
import { textIn } from '../text/json.ts';
import { AvailabilityPanel } from './availability-panel.tsx';
import { BLANK_CIRCUIT, circuitIn, withPort } from './circuit.ts';
import { type Choosing, CircuitForm } from './circuit-form.tsx';

/** A circuit from a form. The request that the form writes is in view, and may be edited too. */
export function CircuitPage({ federation }: { readonly federation: Federation }): JSX.Element {
  const planner = usePlanner('circuit', BLANK_CIRCUIT);
  const { text, edit, plan } = planner;
  const circuit = useMemo(() => circuitIn(text), [text]);
  const [choosing, setChoosing] = useState<Choosing>({ end: 0 });
  const [reveal, setReveal] = useState<{ line: number }>();
  const names = circuit?.ends.map(({ port }) => textIn(port)) ?? [];
  // A name that is still a search is not worth a refusal. One that finds nothing is, since the server may know it.
  const isReady = names.every((name) => federation.portNamed(name) || (name && !federation.findPorts(name).length));
  const attempt = isReady ? planner.attempt : undefined;
  const result = attempt?.result;

  useEffect(() => {
    if (!isReady || planner.attempt?.text === text) return undefined;
    const timer = setTimeout(() => planner.check(text), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text, isReady]);

  const overlay = useMemo(
    () =>
      result &&
      (result instanceof Problem ? refusalOverlay(result.reasons, federation) : planOverlay(result, federation)),
    [result, federation],
  );

  function pick(end: number, port: string): void {
    if (circuit) edit(withPort(text, circuit, end, port));
    const next = names.findIndex((name, index) => index !== end && !federation.portNamed(name));
    setChoosing({ end: next < 0 ? end : next });
  }

  function pickOnMap(domain: string | undefined): void {
    const end = Math.min(choosing.end, names.length - 1);
    const [only, other] = federation.domain(domain)?.ports.filter(isEdgePort) ?? [];
    if (only && !other) pick(end, only.name);
    else setChoosing({ end, domain });
  }

  function startOver(): void {
    edit(BLANK_CIRCUIT);
    setChoosing({ end: 0 });
  }

  const reset = (
    <button type="button" onClick={startOver}>
      Start over
    </button>
  );
  const selected =
    choosing.domain ?? (result ? undefined : federation.homeOf(federation.portNamed(names[0] ?? '')?.id)?.id);
  return (
    <div class="page circuit">
      <div class="column">
        <Panel title="Circuit" tools={reset} class="fitted">
          {circuit ? (
            <CircuitForm
              {...{ text, circuit, federation, choosing }}
              onChoosing={setChoosing}
              onPick={pick}
              onEdit={edit}
            />
          ) : (
            <Empty>The form is back once the text below is JSON for one link between ports.</Empty>
          )}
        </Panel>
        <Panel title="Request" note="as the API takes it" class="rest">
          <Editor label="Circuit text" hint="" syntax="json" onChange={edit} onRun={plan} {...{ text, reveal }} />
        </Panel>
      </div>
      <div class="column answer" aria-busy={planner.isBusy}>
        <Trouble problem={planner.problem} />
        {planner.isBusy && <Working>Planning…</Working>}
        {attempt && <Verdict {...{ attempt, planner }} onLine={(line) => setReveal({ line })} />}
        <Panel title="Map" note={isReady ? '' : 'Select a domain to choose among its edge ports.'} class="whole">
          <FederationMap label="Map of the circuit" onSelect={pickOnMap} {...{ federation, overlay, selected }} />
        </Panel>
        {result && !(result instanceof Problem) && <PlanTable plan={result} federation={federation} />}
        {circuit && isReady && <AvailabilityPanel {...{ text, circuit, federation }} onEdit={edit} />}
      </div>
    </div>
  );
}
