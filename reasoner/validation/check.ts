export const SUBJECTS = ['request', 'advertisement'] as const;
export type RuleSubject = (typeof SUBJECTS)[number];

/** A SELECT query whose every solution is a violation by its `?element`. */
export interface Check {
  readonly form: 'check';
  readonly file: string;
  readonly bundled: boolean;
  readonly code: string;
  readonly severity: 'error' | 'warning';
  /** `{?name}` stands for the value of a variable. */
  readonly message: string;
  readonly subjects: readonly RuleSubject[];
  /** The rule is skipped unless the document uses a term from each of these lists. */
  readonly when: readonly (readonly string[])[];
  readonly query: string;
}

export const PLACEHOLDER = /\{\?(\w+)\}/g;
