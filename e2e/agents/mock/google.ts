import { asText, eventStream, questionOf, type ModelApi, type Message, type ModelAction } from './model-api';

function callOf(action: Exclude<ModelAction, { say: string }>): { name: string; args: object } {
  if ('run' in action) return { name: 'run_shell_command', args: { command: action.run } };
  if ('write' in action)
    return { name: 'write_file', args: { file_path: action.write, content: action.content } };
  if ('ask' in action)
    return { name: 'ask_user', args: { questions: [{ ...questionOf(action.ask), type: 'choice' }] } };
  return { name: `mcp_mullion_${action.tool}`, args: action.input };
}

/** The Gemini API. */
export const google: ModelApi = {
  serves: (path) => /^\/v1beta\/models\/.*:(streamG|g)enerateContent$/.test(path),
  isSideRequest: (body) => !body.tools?.length,
  messages: (body) =>
    body.contents
      .filter(({ role }) => role === 'user')
      .flatMap(({ parts }) => parts)
      .map(({ functionResponse, text = '' }): Message =>
        functionResponse ? { from: 'tool', text: asText(functionResponse.response) } : { from: 'user', text },
      ),
  answer(action, { path }) {
    const part = 'say' in action ? { text: action.say } : { functionCall: callOf(action) };
    const answer = {
      candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 10, totalTokenCount: 20 },
    };
    return path.includes(':stream')
      ? eventStream([answer])
      : { type: 'application/json', text: asText(answer) };
  },
};
