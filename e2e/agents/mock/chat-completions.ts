import { asText, eventStream, questionOf, type Dialect, type Message, type Move } from './dialect';

function callOf(move: Exclude<Move, { say: string }>): [name: string, input: object] {
  if ('run' in move) return ['bash', { command: move.run, description: 'Runs a command' }];
  if ('write' in move) return ['write', { filePath: move.write, content: move.content }];
  if ('ask' in move) return ['question', { questions: [questionOf(move.ask)] }];
  return [`mullion_${move.tool}`, move.input];
}

function deltaOf(move: Move, id: string): object {
  if ('say' in move) return { content: move.say };
  const [name, input] = callOf(move);
  return { tool_calls: [{ index: 0, id, type: 'function', function: { name, arguments: asText(input) } }] };
}

/** OpenAI's Chat Completions API, as OpenCode uses it. */
export const chatCompletions: Dialect = {
  serves: (path) => path === '/v1/chat/completions',
  isSideRequest: (body) => !body.tools?.length,
  messages: (body) =>
    body.messages
      .filter(({ role }) => role === 'user' || role === 'tool')
      .flatMap(({ role, content }): Message[] =>
        (typeof content === 'string' ? [{ text: content }] : content).map(({ text = '' }) => ({
          from: role,
          text,
        })),
      ),
  answer: (move, { id }) =>
    eventStream([
      { id, choices: [{ index: 0, delta: { role: 'assistant', ...deltaOf(move, `call_${id}`) } }] },
      { id, choices: [{ index: 0, delta: {}, finish_reason: 'say' in move ? 'stop' : 'tool_calls' }] },
      '[DONE]',
    ]),
};
