import { asText, eventStream, questionOf, type ModelApi, type Message, type ModelAction } from './model-api';

function callOf(action: Exclude<ModelAction, { say: string }>): [name: string, input: object] {
  if ('run' in action) return ['bash', { command: action.run, description: 'Runs a command' }];
  if ('write' in action) return ['write', { filePath: action.write, content: action.content }];
  if ('ask' in action) return ['question', { questions: [questionOf(action.ask)] }];
  return [`mullion_${action.tool}`, action.input];
}

function deltaOf(action: ModelAction, id: string): object {
  if ('say' in action) return { content: action.say };
  const [name, input] = callOf(action);
  return { tool_calls: [{ index: 0, id, type: 'function', function: { name, arguments: asText(input) } }] };
}

/** OpenAI's Chat Completions API, as OpenCode uses it. */
export const chatCompletions: ModelApi = {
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
  answer: (action, { id }) =>
    eventStream([
      { id, choices: [{ index: 0, delta: { role: 'assistant', ...deltaOf(action, `call_${id}`) } }] },
      { id, choices: [{ index: 0, delta: {}, finish_reason: 'say' in action ? 'stop' : 'tool_calls' }] },
      '[DONE]',
    ]),
};
