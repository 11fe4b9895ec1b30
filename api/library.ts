import { Service as Core, type ServiceOptions } from '../service/service.ts';
import type { ListenOptions, RunningServer } from './http/server.ts';

/** The service as the library gives it: one that can also open its own HTTP door. */
export class Service extends Core {
  static override open(options?: ServiceOptions): Promise<Service> {
    return Core.openAs(Service, options);
  }

  async listen(options?: ListenOptions): Promise<RunningServer> {
    return (await import('./http/server.ts')).serveHttp(this, options);
  }
}
