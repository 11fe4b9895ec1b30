import type { JSX } from 'preact';
import { useResource } from '../api/use-task.ts';
import { Trouble } from '../parts/marks.tsx';
import { Panel } from '../parts/panel.tsx';
import { Fields, Fold, Prose } from './fields.tsx';
import { type Content, fieldsOf, type OpenApi, type Operation, type Schemas } from './openapi.ts';

export function ReferencePage(): JSX.Element {
  const { value: api, problem } = useResource<OpenApi>('openapi.json');
  if (!api) return <Trouble problem={problem} />;
  const { schemas } = api.components;
  const routes = Object.entries(api.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method, operation })),
  );
  // A resource with many routes gets a panel of its own.
  const byResource = Map.groupBy(routes, ({ path }) => /^\/v1\/(\w+)/.exec(path)?.[1] ?? '');
  const groups = Map.groupBy(
    routes.toSorted((a, b) => Number(b.path.startsWith('/v1/')) - Number(a.path.startsWith('/v1/'))),
    ({ path }) => {
      const resource = /^\/v1\/(\w+)/.exec(path)?.[1];
      if (resource === undefined) return 'Outside /v1';
      return (byResource.get(resource)?.length ?? 0) > 1 ? resource : 'Planning';
    },
  );

  return (
    <div class="page reference">
      <p>
        {api.info.description} This is version {api.info.version}, as <a href="openapi.json">openapi.json</a> describes
        it. A refusal is an RFC 9457 problem document that also has <code>outcome</code> and <code>reasons</code>.
      </p>
      {[...groups].map(([title, members]) => (
        <Panel key={title} title={title}>
          {members.map(({ path, method, operation }) => (
            <Fold
              key={`${method} ${path}`}
              summary={
                <>
                  <code class={`method ${method}`}>{method.toUpperCase()}</code> <code>{path}</code>{' '}
                  <span class="note">
                    <Prose text={operation.summary} />
                  </span>
                </>
              }
            >
              <OperationDetails {...{ operation, schemas }} />
            </Fold>
          ))}
        </Panel>
      ))}
    </div>
  );
}

function OperationDetails({ operation, schemas }: { operation: Operation; schemas: Schemas }): JSX.Element {
  const { description, parameters, requestBody, responses } = operation;
  const fields = parameters.map((parameter) => ({ ...parameter, name: `${parameter.name} (${parameter.in})` }));
  return (
    <div class="operation">
      {description && <p>{description}</p>}
      {fields.length > 0 && <h3>Parameters</h3>}
      <Fields {...{ fields, schemas }} />
      {requestBody && <Payload title="Body" payload={requestBody} schemas={schemas} />}
      {Object.entries(responses).map(
        ([status, payload]) =>
          status !== 'default' && <Payload key={status} title={`Answer ${status}`} {...{ payload, schemas }} />,
      )}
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
      <Fields fields={fieldsOf(content['application/json']?.schema ?? {}, schemas)} schemas={schemas} />
    </>
  );
}
