import type { Service } from '../../service/service.ts';
import { geniRoutes } from '../geni/routes.ts';
import type { Authenticator } from './authenticate.ts';
import type { Metrics } from './metrics.ts';
import type { Route } from './route.ts';
import { advertisementRoutes } from './routes/advertisements.ts';
import { algebraRoutes } from './routes/algebra.ts';
import { consoleRoutes } from './routes/console.ts';
import { controllerRoutes } from './routes/controllers.ts';
import { descriptionRoutes } from './routes/descriptions.ts';
import { eventRoutes } from './routes/events.ts';
import { federationRoutes } from './routes/federation.ts';
import { maintenanceRoutes } from './routes/maintenance.ts';
import { operationRoutes } from './routes/operations.ts';
import { outlookRoutes } from './routes/outlook.ts';
import { planningRoutes } from './routes/planning.ts';
import { provisioningRoutes } from './routes/provisioning.ts';
import { quotaRoutes } from './routes/quotas.ts';
import { sliceRoutes } from './routes/slices.ts';
import { sparqlRoutes } from './routes/sparql.ts';
import { suggestionRoutes } from './routes/suggestions.ts';

export interface ServerParts {
  readonly authenticate: Authenticator;
  readonly metrics: Metrics;
  /** Aborts when the server begins to shut down. */
  readonly closing: AbortSignal;
  /** Where the GENI port is bound, if it is open. */
  readonly geniUrl?: string;
  readonly nsiRoutes?: readonly Route[];
}

export function allRoutes(
  service: Service,
  { authenticate, metrics, closing, geniUrl, nsiRoutes = [] }: ServerParts,
): Route[] {
  const groups: Record<string, readonly Route[]> = {
    Planning: [...planningRoutes(service), ...suggestionRoutes(service)],
    Slices: [...sliceRoutes(service), ...eventRoutes(service, authenticate, closing)],
    Federation: [...advertisementRoutes(service), ...federationRoutes(service)],
    Operations: [...maintenanceRoutes(service), ...outlookRoutes(service), ...quotaRoutes(service)],
    Provisioning: provisioningRoutes(service),
    Controllers: controllerRoutes(service, closing),
    SPARQL: sparqlRoutes(service),
    Algebra: algebraRoutes(service),
    GENI: geniRoutes(service, geniUrl),
    NSI: nsiRoutes,
    Server: [...operationRoutes(service, metrics), ...descriptionRoutes(() => groups), ...consoleRoutes()],
  };
  return Object.values(groups).flat();
}
