// From the built declarations, since the server's source is not written to be checked against the DOM.
import type { federationView } from '../../dist/api/http/views/federation.js';

export type { ManifestFormat } from '../../dist/api/formats.js';
export type { Sample } from '../../dist/api/http/routes/console.js';
export type { EventView, SliceSummary, SliceView } from '../../dist/api/http/views/slice.js';
export type { Progress, StepProgress } from '../../dist/api/provisioning/progress.js';
export type { Path, PlacedNode, Plan, RoutedLink } from '../../dist/embedder/plan.js';
export type { Step } from '../../dist/embedder/workflow.js';
export type { Reason, Suggestion } from '../../dist/reasoner/reason.js';

export type FederationView = ReturnType<typeof federationView>;
export type DomainView = FederationView['domains'][number];
export type PortView = DomainView['ports'][number];
export type PoolView = DomainView['pools'][number];
