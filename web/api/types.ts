import type { federationView } from '../../api/http/views/federation.ts';

export type { ManifestFormat } from '../../api/formats.ts';
export type { Sample } from '../../api/http/routes/console.ts';
export type { EventView, SliceSummary, SliceView } from '../../api/http/views/slice.ts';
export type { Progress, StepProgress } from '../../api/provisioning/progress.ts';
export type { Path, PlacedNode, Plan, RoutedLink } from '../../embedder/plan.ts';
export type { Step } from '../../embedder/workflow.ts';
export type { Reason, Suggestion } from '../../reasoner/reason.ts';

export type FederationView = ReturnType<typeof federationView>;
export type DomainView = FederationView['domains'][number];
export type PortView = DomainView['ports'][number];
export type PoolView = DomainView['pools'][number];
