// From the built declarations, since the server's source is not written to be checked against the DOM.
import type { federationView } from '../../dist/api/http/views/federation.js';

export type { Sample } from '../../dist/api/http/routes/console.js';
export type { FailureView } from '../../dist/api/http/routes/provisioning.js';
export type { AvailabilityView } from '../../dist/api/http/views/availability.js';
export type { ImpactView } from '../../dist/api/http/views/impact.js';
export type { WindowView } from '../../dist/api/http/views/maintenance.js';
export type { EventView, SliceSummary, SliceView } from '../../dist/api/http/views/slice.js';
export type { Progress, StepProgress } from '../../dist/leasing/provisioning/progress.js';
export type { Hop, Path, PlacedNode, Plan, RoutedLink } from '../../dist/model/plan.js';
export type { Reason, Suggestion } from '../../dist/model/reason.js';
export type { Step } from '../../dist/model/workflow.js';
export type { Caller } from '../../dist/service/caller.js';
export type { ManifestFormat } from '../../dist/service/formats.js';

export type FederationView = ReturnType<typeof federationView>;
export type DomainView = FederationView['domains'][number];
export type PortView = DomainView['ports'][number];
export type PoolView = DomainView['pools'][number];
export type HostView = NonNullable<PoolView['hosts']>[number];
