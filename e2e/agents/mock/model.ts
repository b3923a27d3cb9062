import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { anthropic } from './anthropic';
import { chatCompletions } from './chat-completions';
import type { Message, ModelAction } from './model-api';
import { google } from './google';
import { responses } from './responses';

const APIS = [anthropic, responses, google, chatCompletions];

/** `after` delays the answer until it resolves. `refuse` is an error of the API. */
export type Step = (ModelAction | { refuse: string }) & { after?: Promise<unknown> };

export interface Request {
  /** The whole conversation so far. */
  messages: Message[];
  /** What the tools have returned since the prompt. */
  results: string[];
  body: any;
}

/** What the model does in answer to one prompt, and the requests that it got for it. */
export class Script {
  readonly requests: Request[] = [];

  constructor(
    readonly prompt: string,
    readonly steps: Step[],
  ) {}

  /** How often the prompt has been submitted. */
  get starts(): number {
    return this.requests.filter(({ results }) => results.length === 0).length;
  }

  get results(): string[] {
    return this.requests.at(-1)?.results ?? [];
  }

  /** The user's side of the conversation that the prompt was part of. */
  get history(): string {
    const fromUser = this.requests.at(-1)?.messages.filter(({ from }) => from === 'user') ?? [];
    return fromUser.map(({ text }) => text).join('\n');
  }
}

/** A model for all four agents, on a loopback port. It follows the script of the newest prompt that it knows. */
export class MockModel {
  private readonly scripts: Script[] = [];
  private readonly server = createServer((request, response) => void this.serve(request, response));
  private answers = 0;

  static async start(): Promise<MockModel> {
    const model = new MockModel();
    await once(model.server.listen(0, '127.0.0.1'), 'listening');
    return model;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  script(prompt: string, ...steps: Step[]): Script {
    const script = new Script(prompt, steps);
    this.scripts.unshift(script);
    return script;
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = new URL(request.url ?? '', this.url).pathname;
    const api = APIS.find((each) => each.serves(path));
    const sent = await readText(request).catch(() => '');
    if (!api || !sent) return void response.writeHead(404).end('{}');

    const body = JSON.parse(sent);
    const step = api.isSideRequest(body) ? { say: 'Work' } : this.nextStep(api.messages(body), body);
    await step.after;
    if ('refuse' in step) {
      const error = { type: 'invalid_request_error', code: 400, message: step.refuse };
      response.writeHead(400, { 'content-type': 'application/json' });
      return void response.end(JSON.stringify({ type: 'error', error }));
    }
    const { type, text } = api.answer(step, { path, id: String(++this.answers) });
    response.writeHead(200, { 'content-type': type }).end(text);
  }

  private nextStep(messages: Message[], body: unknown): Step {
    const scriptOf = ({ from, text }: Message) =>
      this.scripts.find(({ prompt }) => from === 'user' && text.includes(prompt));
    const promptIndex = messages.findLastIndex(scriptOf);
    const script = messages[promptIndex] && scriptOf(messages[promptIndex]);
    if (!script) return { say: 'There is no script for this prompt.' };
    const results = messages.slice(promptIndex).flatMap(({ from, text }) => (from === 'tool' ? text : []));
    script.requests.push({ messages, results, body });
    return script.steps[results.length] ?? { say: 'Done.' };
  }
}
