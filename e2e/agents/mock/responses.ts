import { asText, eventStream, type ModelApi, type Message, type ModelAction } from './model-api';

function callOf(action: Exclude<ModelAction, { say: string }>): [name: string, input: unknown] {
  if ('run' in action) {
    const escalation = { sandbox_permissions: 'require_escalated', justification: 'May I run this?' };
    return ['exec_command', { cmd: action.run, ...(action.escalate && escalation) }];
  }
  if ('write' in action) {
    return [
      'apply_patch',
      `*** Begin Patch\n*** Add File: ${action.write}\n+${action.content}\n*** End Patch\n`,
    ];
  }
  if ('ask' in action) throw new Error('Codex has no tool for questions in its default mode.');
  return [`mcp__mullion__${action.tool}`, action.input];
}

function itemOf(action: ModelAction, id: string): object {
  if ('say' in action) {
    return { type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text: action.say }] };
  }
  // Codex's default model reaches its tools through JavaScript.
  const [name, input] = callOf(action);
  const code = `text(await tools.${name}(${JSON.stringify(input)}))`;
  return { type: 'custom_tool_call', name: 'exec', call_id: id, input: code };
}

/** OpenAI's Responses API, as Codex uses it. */
export const responses: ModelApi = {
  serves: (path) => path === '/v1/responses',
  isSideRequest: (body) => Boolean(body.text?.format),
  messages: (body) =>
    body.input.flatMap((item): Message[] => {
      if (item.type?.endsWith('_output')) return [{ from: 'tool', text: asText(item.output) }];
      return item.role === 'user' ? item.content.map(({ text = '' }) => ({ from: 'user', text })) : [];
    }),
  answer: (action, { id }) =>
    eventStream([
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item: itemOf(action, `item_${id}`) },
      {
        type: 'response.completed',
        response: { id, usage: { input_tokens: 10, output_tokens: 10, total_tokens: 20 } },
      },
    ]),
};
