import { asText, eventStream, questionOf, type Dialect, type Message, type Move } from './dialect';

function callOf(move: Exclude<Move, { say: string }>): { name: string; args: object } {
  if ('run' in move) return { name: 'run_shell_command', args: { command: move.run } };
  if ('write' in move) return { name: 'write_file', args: { file_path: move.write, content: move.content } };
  if ('ask' in move)
    return { name: 'ask_user', args: { questions: [{ ...questionOf(move.ask), type: 'choice' }] } };
  return { name: `mcp_mullion_${move.tool}`, args: move.input };
}

/** The Gemini API. */
export const google: Dialect = {
  serves: (path) => /^\/v1beta\/models\/.*:(streamG|g)enerateContent$/.test(path),
  isSideRequest: (body) => !body.tools?.length,
  messages: (body) =>
    body.contents
      .filter(({ role }) => role === 'user')
      .flatMap(({ parts }) => parts)
      .map(({ functionResponse, text = '' }): Message =>
        functionResponse ? { from: 'tool', text: asText(functionResponse.response) } : { from: 'user', text },
      ),
  answer(move, { path }) {
    const part = 'say' in move ? { text: move.say } : { functionCall: callOf(move) };
    const answer = {
      candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 10, totalTokenCount: 20 },
    };
    return path.includes(':stream')
      ? eventStream([answer])
      : { type: 'application/json', text: asText(answer) };
  },
};
