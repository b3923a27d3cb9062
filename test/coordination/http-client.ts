import { once } from 'node:events';
import { request, type IncomingHttpHeaders, type RequestOptions } from 'node:http';
import { text } from 'node:stream/consumers';

export type Headers = Record<string, string>;
export type Answer = { status: number; headers: IncomingHttpHeaders; body: any };
export type Client = (line: string, body?: object | string, headers?: Headers) => Promise<Answer>;

/** `line` is a method and a path, such as `GET /health`. */
export function clientOf(address: RequestOptions): Client {
  return async (line, body, headers) => {
    const [method, path] = line.split(' ');
    const sent = request({ ...address, method, path, headers, agent: false });
    sent.end(typeof body === 'object' && !Buffer.isBuffer(body) ? JSON.stringify(body) : body);
    const [response] = await once(sent, 'response');
    // A server that refuses a body may hang up before all of it is sent.
    sent.on('error', () => {});
    const answer = await text(response);
    return { status: response.statusCode, headers: response.headers, body: answer && JSON.parse(answer) };
  };
}
