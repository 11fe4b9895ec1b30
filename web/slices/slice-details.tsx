import type { JSX } from 'preact';
import { slicePath } from '../api/client.ts';
import { useChanges } from '../api/live.ts';
import type { EventView, Progress, Reason, SliceView } from '../api/types.ts';
import { useResource } from '../api/use-task.ts';
import type { Federation } from '../federation/federation.ts';
import { Badge, Trouble } from '../parts/marks.tsx';
import { Panel } from '../parts/panel.tsx';
import { useFirst } from '../parts/use-first.tsx';
import { PlanGraphs, PlanTable } from '../plan/plan-panels.tsx';
import { Reasons } from '../plan/reasons.tsx';
import { inWords, shortName } from '../text/names.ts';
import { momentText, periodText, withLocalTimes } from '../text/times.ts';
import { Outputs } from './outputs.tsx';
import { SliceActions } from './slice-actions.tsx';
import { sliceName } from './use-slices.ts';

interface Props {
  readonly id: string;
  readonly federation: Federation;
}

export function SliceDetails({ id, federation }: Props): JSX.Element {
  const path = slicePath(id);
  const { value: slice, problem, reload } = useResource<SliceView>(path);
  const history = useResource<{ events: EventView[] }>(`${path}/history`);
  const provisioning = useResource<Progress>(`${path}/provisioning`);
  useChanges((changes) => {
    const own = changes.filter((change) => !change || change.slice === id);
    if (own.some((change) => change?.event !== 'progress')) {
      return Promise.all([reload(), history.reload(), provisioning.reload()]);
    }
    return own.length > 0 ? provisioning.reload() : undefined;
  });
  if (!slice) return <Trouble problem={problem} />;

  const current = provisioning.value ?? slice.provisioning;
  const progress = current.controlled || current.steps.length > 0 ? current : undefined;
  return (
    <>
      <section class="panel verdict" aria-label="Slice">
        <header>
          <Badge state={slice.state} />
          <h2 title={id}>{sliceName(slice)}</h2>
          <span class="note" role="status">
            {factsOf(slice, progress).join(' · ')}
          </span>
          <SliceActions {...{ slice, federation }} />
        </header>
        <Reasons kind="Reasons" reasons={[...slice.reasons, ...troublesOf(current, federation)]} />
        <Reasons kind="Warnings" reasons={slice.warnings} />
      </section>
      <div class="slice">
        <PlanGraphs plan={slice} {...{ federation, progress }} />
        <History events={history.value?.events ?? []} />
      </div>
      <Outputs steps={current.steps} federation={federation} />
      <PlanTable plan={slice} federation={federation} />
    </>
  );
}

function factsOf({ owner, state, term, redeemBy }: SliceView, progress: Progress | undefined): string[] {
  return [
    owner,
    term && periodText(term),
    state === 'queued' && 'waiting for room; the plan only shows that it can fit',
    state === 'ticketed' && redeemBy && `lapses ${momentText(redeemBy)}`,
    progress && `provisioning: ${inWords(progress.state)}`,
    state === 'active' && !progress?.controlled && 'no controller has it',
  ].filter((fact) => typeof fact === 'string');
}

function troublesOf({ impairedBy, steps }: Progress, federation: Federation): Reason[] {
  const impairments = impairedBy.map((element) => ({
    code: 'impaired',
    element,
    message: `${federation.nameOf(element)} has failed, and no other way was found.`,
  }));
  const errors = steps.flatMap(({ element, domain, state, error }) => {
    const place = domain === undefined ? '' : ` at ${federation.nameOf(domain)}`;
    return error ? { code: state, element, message: `${shortName(element)}${place}: ${error}` } : [];
  });
  return [...impairments, ...errors];
}

function History({ events }: { readonly events: readonly EventView[] }): JSX.Element {
  const [shown, more] = useFirst(events.toReversed(), 100);
  return (
    <Panel title="History" note="newest first">
      <div class="scroll">
        <ol class="history">
          {shown.map(({ seq, at, event, state, detail }) => (
            <li key={seq}>
              <strong>{event}</strong> <Badge state={state} />{' '}
              <time class="note" dateTime={at}>
                {momentText(at)}
              </time>
              {detail && <p class="note">{withLocalTimes(detail)}</p>}
            </li>
          ))}
        </ol>
        {more}
      </div>
    </Panel>
  );
}
