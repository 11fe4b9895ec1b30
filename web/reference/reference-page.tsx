import type { JSX } from 'preact';
import { useResource } from '../api/use-task.ts';
import { Trouble } from '../parts/marks.tsx';
import { Panel } from '../parts/panel.tsx';
import { Example } from './example.tsx';
import { Fields, Fold, Prose, Shape } from './fields.tsx';
import { type Content, type OpenApi, type Route, routesOf, type Schemas } from './openapi.ts';

const FIRST_STEPS = {
  'post /v1/slices': 'Book a request. The answer is the slice, and its `id` is the `$ID` of the calls below.',
  'post /v1/slices/{id}/renew': 'Renew it. Give either `end`, a time, or `extend`, a number of seconds.',
  'delete /v1/slices/{id}': 'Close it.',
};

export function ReferencePage(): JSX.Element {
  const { value: api, problem } = useResource<OpenApi>('openapi.json');
  if (!api) return <Trouble problem={problem} />;
  const { schemas } = api.components;
  const routes = routesOf(api);

  return (
    <div class="page reference">
      <p>
        {api.info.description} This is version {api.info.version}, as <a href="openapi.json">openapi.json</a> describes
        it.
      </p>
      <Panel title="First steps">
        <div class="padded first-steps">
          <p>
            <Prose text="If the server has tokens, every call sends one in the header `Authorization: Bearer TOKEN`. Its operator makes one with `selvedge token create`. The examples take it from `$SELVEDGE_TOKEN`." />
          </p>
          {Object.entries(FIRST_STEPS).map(([name, text]) => {
            const route = routes.find(({ method, path }) => `${method} ${path}` === name);
            return (
              <div key={name}>
                <Prose text={text} />
                {route && <Example route={route} />}
              </div>
            );
          })}
          <p>
            <Prose text="A call that is refused changes nothing. Its answer is an RFC 9457 problem document that also has `outcome` and `reasons`. Each reason has a stable `code`, a `message`, and where one exists a `suggestion` that would fit." />
          </p>
        </div>
      </Panel>
      {[...Map.groupBy(routes, ({ operation }) => operation.tags[0] ?? '')].map(([title, members]) => (
        <Panel key={title} title={title}>
          {members.map((route) => (
            <Fold
              key={`${route.method} ${route.path}`}
              summary={
                <>
                  <code class={`method ${route.method}`}>{route.method.toUpperCase()}</code> <code>{route.path}</code>{' '}
                  <span class="note">
                    <Prose text={route.operation.summary} />
                  </span>
                </>
              }
            >
              <RouteDetails {...{ route, schemas }} />
            </Fold>
          ))}
        </Panel>
      ))}
    </div>
  );
}

function RouteDetails({ route, schemas }: { route: Route; schemas: Schemas }): JSX.Element {
  const { description, parameters, requestBody, responses } = route.operation;
  const fields = parameters.map((parameter) => ({ ...parameter, name: `${parameter.name} (${parameter.in})` }));
  const { answers = [], refusals = [] } = Object.groupBy(Object.entries(responses), ([status]) =>
    Number(status) < 400 ? 'answers' : 'refusals',
  );
  return (
    <div class="operation">
      {description && <p>{description}</p>}
      <Example route={route} />
      {fields.length > 0 && <h3>Parameters</h3>}
      <Fields {...{ fields, schemas }} />
      {requestBody && <Payload title="Body" payload={requestBody} schemas={schemas} />}
      {answers.map(([status, payload]) => (
        <Payload key={status} title={`Answer ${status}`} {...{ payload, schemas }} />
      ))}
      <h3>Refusals</h3>
      <ul class="fields">
        {refusals.map(([status, refusal]) => (
          <li key={status}>
            <code class="field">{status}</code> <Prose text={refusal.description} />
          </li>
        ))}
      </ul>
      <Fold summary="What a refusal holds">
        <Shape schema={Object.values(responses.default?.content ?? {})[0]?.schema} schemas={schemas} />
      </Fold>
    </div>
  );
}

function Payload({ title, payload, schemas }: { title: string; payload: Content; schemas: Schemas }): JSX.Element {
  const { description, content = {} } = payload;
  return (
    <>
      <h3>{title}</h3>
      <p>
        <Prose text={description} /> <span class="note">{Object.keys(content).join(', ')}</span>
      </p>
      <Shape schema={content['application/json']?.schema} schemas={schemas} />
    </>
  );
}
