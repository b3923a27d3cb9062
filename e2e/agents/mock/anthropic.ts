import { asText, eventStream, questionOf, type ModelApi, type Message, type ModelAction } from './model-api';

function callOf(action: Exclude<ModelAction, { say: string }>): [name: string, input: object] {
  if ('run' in action) return ['Bash', { command: action.run }];
  if ('write' in action) return ['Write', { file_path: action.write, content: action.content }];
  if ('ask' in action)
    return ['AskUserQuestion', { questions: [{ ...questionOf(action.ask), multiSelect: false }] }];
  return [`mcp__mullion__${action.tool}`, action.input];
}

/** The Messages API, as Claude Code uses it. */
export const anthropic: ModelApi = {
  serves: (path) => path === '/v1/messages',
  isSideRequest: (body) => !body.tools?.length,
  messages: (body) =>
    body.messages
      .filter(({ role }) => role === 'user')
      .flatMap(({ content }) => (typeof content === 'string' ? [{ text: content }] : content))
      .map((block): Message =>
        block.type === 'tool_result'
          ? { from: 'tool', text: asText(block.content) }
          : { from: 'user', text: block.text ?? '' },
      ),
  answer(action, { id }) {
    const [name, input] = 'say' in action ? [] : callOf(action);
    const [block, delta] =
      'say' in action
        ? [
            { type: 'text', text: '' },
            { type: 'text_delta', text: action.say },
          ]
        : [
            { type: 'tool_use', id: `toolu_${id}`, name, input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify(input) },
          ];
    const usage = { input_tokens: 10, output_tokens: 10 };
    const message = {
      id: `msg_${id}`,
      type: 'message',
      role: 'assistant',
      model: 'mock',
      content: [],
      usage,
    };
    return eventStream([
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: name ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ]);
  },
};
