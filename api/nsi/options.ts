export interface NsiOptions {
  /** This agent's id, such as `urn:ogf:network:example.net:2030:nsa`. */
  readonly id: string;
  /** The origins to which callbacks may go. With none, requesters must give no `replyTo`, and ask for results. */
  readonly callbacks?: readonly string[];
}
