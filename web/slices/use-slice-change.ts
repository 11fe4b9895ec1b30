import { type CallOptions, call, slicePath } from '../api/client.ts';
import { type Action, useAction } from '../api/use-action.ts';

export interface SliceChange extends Omit<Action, 'perform'> {
  /** `path` follows the slice's own. */
  readonly send: (path: string, options: CallOptions) => void;
}

export function useSliceChange(id: string, onDone?: () => void): SliceChange {
  const { perform, ...state } = useAction({ slice: id }, onDone);
  return { ...state, send: (path, options) => perform(() => call(slicePath(id) + path, options)) };
}
