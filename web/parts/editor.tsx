import { syntaxHighlighting } from '@codemirror/language';
import { Compartment, EditorState, Prec } from '@codemirror/state';
import { EditorView, keymap, placeholder } from '@codemirror/view';
import { basicSetup } from 'codemirror';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { HIGHLIGHTS, LANGUAGES, type Syntax } from './syntax.ts';

interface Props {
  readonly label: string;
  readonly hint: string;
  readonly text: string;
  readonly syntax: Syntax;
  /** Each new object moves the cursor to its line. */
  readonly reveal?: { readonly line: number };
  /** `isPasted` says that a paste has replaced all of the text. */
  readonly onChange: (text: string, isPasted: boolean) => void;
  readonly onRun?: (text: string) => void;
}

const language = new Compartment();

/** Tab is left to the browser, so the editor is no trap for the keyboard. */
export function Editor(props: Props): JSX.Element {
  const { label, hint, text, syntax, reveal } = props;
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView | undefined>(undefined);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const run = ({ state }: EditorView): boolean => {
      latest.current.onRun?.(state.sliceDoc());
      return true;
    };
    const view = new EditorView({
      parent: parent.current ?? undefined,
      extensions: [
        basicSetup,
        EditorState.tabSize.of(2),
        language.of([]),
        syntaxHighlighting(HIGHLIGHTS),
        placeholder(hint),
        Prec.highest(keymap.of([{ key: 'Mod-Enter', run }])),
        EditorView.cspNonce.of(document.querySelector<HTMLElement>('[nonce]')?.nonce ?? ''),
        EditorView.contentAttributes.of({ 'aria-label': label }),
        // A dropped file is the page's to open, not text to insert.
        EditorView.domEventHandlers({ drop: ({ dataTransfer }) => Boolean(dataTransfer?.files.length) }),
        EditorView.updateListener.of(({ docChanged, state, startState, changes, transactions }) => {
          if (!docChanged || transactions.every((transaction) => transaction.isUserEvent('set'))) return;
          let isWhole = false;
          changes.iterChangedRanges((from, to) => {
            isWhole = to - from === startState.doc.length;
          });
          const isPaste = transactions.some((transaction) => transaction.isUserEvent('input.paste'));
          latest.current.onChange(state.sliceDoc(), isWhole && isPaste);
        }),
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, [label, hint]);

  useLayoutEffect(() => {
    // XML is mostly long IRIs, which wrap badly.
    const wrapping = syntax === 'xml' ? [] : EditorView.lineWrapping;
    editor.current?.dispatch({ effects: language.reconfigure([LANGUAGES[syntax], wrapping]) });
  }, [syntax]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || view.state.sliceDoc() === text) return;
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text }, userEvent: 'set' });
  }, [text]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || !reveal) return;
    const { from, to } = view.state.doc.line(Math.min(reveal.line, view.state.doc.lines));
    view.dispatch({ selection: { anchor: from, head: to }, effects: EditorView.scrollIntoView(from, { y: 'center' }) });
    view.focus();
  }, [reveal]);

  return <div class="editor" ref={parent} />;
}
