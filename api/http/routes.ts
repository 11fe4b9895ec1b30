import type { Service } from '../../service/service.ts';
import { geniRoutes } from '../geni/routes.ts';
import type { Authenticator } from './authenticate.ts';
import type { Metrics } from './metrics.ts';
import type { Route } from './route.ts';
import { advertisementRoutes } from './routes/advertisements.ts';
import { algebraRoutes } from './routes/algebra.ts';
import { consoleRoutes } from './routes/console.ts';
import { controllerRoutes } from './routes/controllers.ts';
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
  const routes: Route[] = [
    ...operationRoutes(service, metrics, () => routes),
    ...planningRoutes(service),
    ...suggestionRoutes(service),
    ...advertisementRoutes(service),
    ...federationRoutes(service),
    ...sliceRoutes(service),
    ...eventRoutes(service, authenticate, closing),
    ...maintenanceRoutes(service),
    ...outlookRoutes(service),
    ...quotaRoutes(service),
    ...provisioningRoutes(service),
    ...controllerRoutes(service, closing),
    ...sparqlRoutes(service),
    ...algebraRoutes(service),
    ...geniRoutes(service, geniUrl),
    ...nsiRoutes,
    ...consoleRoutes(),
  ];
  return routes;
}
