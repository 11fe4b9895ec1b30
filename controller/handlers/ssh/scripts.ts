import type { Command } from '../../../model/application.ts';
import { digest } from '../../../model/digest.ts';
import { localName } from '../../../model/names.ts';
import { shellWord } from '../../../model/shell.ts';
import type { Task } from '../../../model/task.ts';
import { type Finding, HandlerError } from '../handler.ts';

/** Of each of a process's two streams, the end that is collected. */
const KEPT_OUTPUT_BYTES = 16 * 1024;

/**
 * The scripts that a host's `sh` reads on its standard input, for one task. A node has a folder with `work`, where
 * packages go and processes run, and a folder for each step: what it was asked, and how it ended.
 */
export class Scripts {
  readonly #node: string;

  /** `directory` holds nothing that needs quoting. */
  constructor(
    private readonly task: Task,
    directory: string,
  ) {
    // Hosts may share their home directories.
    this.#node = `${directory}/${digest([task.slice, task.step.element, task.step.domain], 16)}`;
  }

  /** The one command that a login shell reads, other than `sh`. */
  get upload(): string {
    return `sh -c 'umask 077; mkdir -p -- ${this.#node} && cat > ${this.#node}/${this.task.key}.package'`;
  }

  get probe(): string {
    return this.#script('report');
  }

  get teardown(): string {
    return this.#script(`clear_step; rm -f "$step.package"${this.task.step.kind === 'node' ? '; rm -rf "$node"' : ''}`);
  }

  /** Leaves alone a step that is done or running as asked, and otherwise begins it anew. */
  get setup(): string {
    return this.#script(`case $(state) in up|busy) ;; *)
  clear_step
  (umask 077; mkdir -p "$node/work" "$step")
  cd "$node/work"
  echo "$asked" > "$step/asked"
  ${this.#work()}
esac
report`);
  }

  #work(): string {
    const { package: archive, process } = this.task.step;
    if (process) return this.#start(process);
    const file = archive && shellWord(`./${archive.file}`);
    const install = archive?.unpack ? `tar -xof ${file}` : `chmod u+x ${file}`;
    return `${archive ? `mv -f "$step.package" ${file}; ${install}; ` : ''}echo 0 > "$step/status"`;
  }

  /** The process outlives the connection. It has a session of its own, so that `kill 0` spares what records its end. */
  #start({ command, directory = '.' }: Command): string {
    const { slice, step, peers = {} } = this.task;
    const variables = [
      `SELVEDGE_SLICE=${slice}`,
      `SELVEDGE_NODE=${localName(step.element)}`,
      ...Object.entries(peers).map(
        ([channel, list]) => `SELVEDGE_PEERS_${channel.replace(/\W/g, '_')}=${list.join(' ')}`,
      ),
    ];
    const keeper = `step=$1 directory=$2; shift 2; : > "$step/begun"
(cd -- "$directory" && exec setsid -- "$@") > "$step/stdout" 2> "$step/stderr"
echo $? > "$step/ended"; mv "$step/ended" "$step/status"`;
    return `export ${variables.map(shellWord).join(' ')} PATH="$PATH:$PWD"
  SELVEDGE_STEP=$key setsid sh -c ${shellWord(keeper)} sh "$step" ${[directory, ...command].map(shellWord).join(' ')} < /dev/null > /dev/null 2>&1 &
  until [ -e "$step/begun" ]; do kill -0 $! 2> /dev/null || [ -e "$step/begun" ] || { echo 'the process could not be started' >&2; exit 1; }; sleep 0.05; done`;
  }

  /** A step's processes are known by a mark in their environment, since a process id may pass to another program. */
  #script(action: string): string {
    const { key, step } = this.task;
    const node = this.#node.startsWith('/') ? this.#node : `$PWD/${this.#node}`;
    // Nothing runs until the closing brace has arrived.
    return `{ set -e
key=${key} asked=${digest([step.package, step.process], 16)} node="${node}"
step=$node/$key
marked() { grep -lsz "^SELVEDGE_STEP=$key$" /proc/[0-9]*/environ | cut -d/ -f3; }
clear_step() {
  for round in 1 2 3; do for pid in $(marked); do kill -s KILL -- "-$pid" "$pid" 2> /dev/null || :; done; done
  rm -rf "$step"
}
state() {
  running=$(marked)
  if [ ! -d "$step" ]; then echo down
  elif [ "$(cat "$step/asked" 2> /dev/null)" != "$asked" ]; then echo partial
  elif [ -s "$step/status" ]; then echo up
  elif [ -n "$running" ]; then echo busy
  else echo partial; fi
}
ending() { tail -c ${KEPT_OUTPUT_BYTES} "$step/$1" 2> /dev/null | base64 | tr -d '\\n'; }
report() { printf '\\nselvedge:%s:%s:%s:%s\\n' "$(state)" "$(ending status)" "$(ending stdout)" "$(ending stderr)"; }
${action}
}
`;
  }

  /** A login script may print too, so the report is looked for. */
  findingIn(printed: string): Finding {
    const [, state, ...encoded] = /^selvedge:(up|busy|partial|down):(.*):(.*):(.*)$/m.exec(printed) ?? [];
    if (!state) throw new HandlerError('the host ran no script; its login shell must be able to start sh');
    const [status, stdout, stderr] = encoded.map((text) => Buffer.from(text, 'base64').toString());
    const isProcess = this.task.step.process !== undefined;
    if (state === 'busy') return { state: 'partial', busy: true, output: { stdout, stderr } };
    if (state !== 'up') return { state: state as Finding['state'] };
    return {
      state,
      output: isProcess ? { exitStatus: Number(status), stdout, stderr } : { directory: `${this.#node}/work` },
    };
  }
}
